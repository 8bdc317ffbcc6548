/** The mark on the toolbar button. It shows the most pressing of three things. */

const PICK_UP_MS = 10 * 60_000;

/** @typedef {{away?: boolean, paused?: boolean, pickUp?: {pages: number, since: number} | null}} Badge */

/** @type {Promise<Badge>} */
const kept = chrome.storage.session.get("badge").then(({ badge }) => badge ?? {});

/** @param {Badge} change */
export async function showBadge(change) {
  const badge = await kept;
  const before = JSON.stringify(badge);
  Object.assign(badge, change);
  if (badge.pickUp && Date.now() - badge.pickUp.since > PICK_UP_MS) badge.pickUp = null;
  if (JSON.stringify(badge) === before) return;
  const [text, color, title] = appearance(badge);
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setBadgeTextColor({ color: "#ffffff" });
  chrome.action.setTitle({ title });
  chrome.storage.session.set({ badge });
}

/** Whether the badge was pointing to where to pick up; it does so only once. */
export async function takePickUp() {
  const pointing = Boolean((await kept).pickUp);
  await showBadge({ pickUp: null });
  return pointing;
}

/** @param {Badge} badge */
function appearance({ away, paused, pickUp }) {
  if (paused) return ["off", "#5b665f", "Trodden is paused"];
  if (away) return ["!", "#b3261e", "Trodden needs attention"];
  if (pickUp) return [String(pickUp.pages), "#14573a", "Trodden: pick up where you left off"];
  return ["", "#14573a", "Trodden"];
}
