/** What happens once: on installing, and when the browser starts. */

import { openPages, webTabs } from "../common/open-pages.js";
import { showBadge } from "./badge.js";
import { askHost, hostVersion } from "./host.js";
import { deliver } from "./outbox.js";

/** @param {chrome.runtime.InstalledDetails} details */
export async function onInstalled({ reason }) {
  // Chromium leaves open tabs without content scripts. Some, such as error pages, refuse them.
  for (const { id, discarded } of await webTabs()) {
    if (id === undefined || discarded) continue;
    const injection = { target: { tabId: id }, files: ["/content/capture.js"] };
    chrome.scripting.executeScript(injection).catch(() => {});
  }
  await onStartup();
  if (reason !== "install") return;
  const status = await askHost("status").catch(() => null);
  if (!status?.visits) await chrome.tabs.create({ url: "/dashboard/dashboard.html#welcome" });
}

export async function onStartup() {
  await deliver();
  // If the host is away, the badge already says so.
  const resume = await askHost("resume", { open: await openPages() }).catch(() => null);
  const pages = resume?.suggestions.length;
  if (pages) await showBadge({ pickUp: { pages, since: Date.now() } });
  await followUpgrade();
}

/** An upgraded host rewrites the extension's files as it starts, and a reload picks them up. */
async function followUpgrade() {
  if (!hostVersion || hostVersion === chrome.runtime.getManifest().version) return;
  const { reloadedFor } = await chrome.storage.local.get("reloadedFor");
  if (reloadedFor === hostVersion) return;
  await chrome.storage.local.set({ reloadedFor: hostVersion });
  chrome.runtime.reload();
}
