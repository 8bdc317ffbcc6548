const WEB = ["http://*/*", "https://*/*"];

/** @param {string | undefined} url */
export const isWebPage = (url) => /^https?:\/\//.test(url ?? "");

export const webTabs = () => chrome.tabs.query({ url: WEB });

/** The addresses open in tabs, which are not worth suggesting. */
export async function openPages() {
  return [...new Set((await webTabs()).flatMap((tab) => tab.url ?? []))];
}

/** Both browsers let the user withdraw the access that recording needs. */
export const WEB_ACCESS = { origins: WEB };

/**
 * @param {string} url
 * @param {number} [tabId] where to open it; by default a new tab in the background
 */
export async function openPage(url, tabId) {
  if (!isWebPage(url)) return;
  if (tabId === undefined) await chrome.tabs.create({ url, active: false });
  else await chrome.tabs.update(tabId, { url });
}
