/** What is known about each tab. Session storage keeps it, in memory, if this script is stopped. */

/** @import { Choice, ToPage } from "../common/messages.js" */

/**
 * @typedef {object} TabState
 * @property {string | null} [page] the page on show: null for an error page, absent in a new tab
 * @property {number[]} [unprompted] when the page last navigated on its own
 * @property {(Choice & {host?: string}) | null} [analyzer] set while the Link Analyzer is on
 */

const PREFIX = "tab-";

/** @type {Promise<Map<number, TabState>>} */
const loaded = chrome.storage.session.get().then((kept) => {
  const tabs = new Map();
  for (const [key, state] of Object.entries(kept)) {
    if (key.startsWith(PREFIX)) tabs.set(Number(key.slice(PREFIX.length)), state);
  }
  return tabs;
});

/** @param {number | undefined} tabId @returns {Promise<TabState>} */
export async function tabState(tabId) {
  return (await loaded).get(tabId ?? -1) ?? {};
}

/** @param {number} tabId @param {TabState} change @returns the state before the change */
export async function changeTab(tabId, change) {
  const tabs = await loaded;
  const before = tabs.get(tabId) ?? {};
  tabs.set(tabId, { ...before, ...change });
  chrome.storage.session.set({ [PREFIX + tabId]: tabs.get(tabId) });
  return before;
}

/** @param {number} tabId */
export async function dropTab(tabId) {
  (await loaded).delete(tabId);
  await chrome.storage.session.remove(PREFIX + tabId);
}

/** @param {number} tabId @param {ToPage} message */
export async function tellPage(tabId, message) {
  // The tab may have closed or moved to a page where no content script runs.
  await chrome.tabs.sendMessage(tabId, message, { frameId: 0 }).catch(() => {});
}
