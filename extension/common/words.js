/** Numbers, dates and addresses as people read them. */

/** @param {number} amount @param {string} singular */
export function count(amount, singular, plural = `${singular}s`) {
  return `${amount.toLocaleString()} ${amount === 1 ? singular : plural}`;
}

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} seconds */
export const day = (seconds) =>
  new Date(seconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {number} seconds */
export const timeOfDay = (seconds) =>
  new Date(seconds * 1000).toLocaleTimeString(undefined, { timeStyle: "short" });

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} url */
export const shortAddress = (url) => url.replace(/^https?:\/\/(www\.)?/, "").replace(/\/$/, "");

/** @param {{url: string, title?: string}} page */
export const titleOf = ({ url, title }) => title || shortAddress(url);
