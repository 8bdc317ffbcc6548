/** Wires browser events to the background's modules, and decides who may talk to which. */

import { isWebPage } from "../common/open-pages.js";
import { serveAnalyzerFrame, serveLinks, switchAnalyzer } from "./analyzer.js";
import { dropCards, serveCardFrame, serveCardHolder } from "./cards.js";
import { serveRequest } from "./requests.js";
import { onInstalled, onStartup } from "./startup.js";
import { dropTab } from "./tabs.js";
import { receiveReport } from "./visits.js";

/** Browsers put this script to sleep after 30 seconds without an event or a call. */
const STAY_AWAKE_MS = 20_000;

/**
 * Each port by its name and where it comes from: a folder of the extension, or a visited page.
 * @type {Record<string, (port: chrome.runtime.Port, tabId: number) => void>}
 */
const SERVICES = {
  "page/card": serveCardHolder,
  "page/links": serveLinks,
  "frames/card": serveCardFrame,
  "frames/marks": serveAnalyzerFrame,
  "frames/legend": serveAnalyzerFrame,
  "popup/request": serveRequest,
  "dashboard/request": serveRequest,
};

chrome.runtime.onConnect.addListener((port) => {
  const { url = "", tab } = port.sender ?? {};
  const place = isWebPage(url) ? "page" : url.match(/^[\w-]+-extension:\/\/[^/]+\/(\w+)\//)?.[1];
  const serve = SERVICES[`${place}/${port.name}`];
  if (serve) serve(port, tab?.id ?? -1);
  else port.disconnect();
});

// A page's reports are dropped if it is left before this script has woken. The pipe to the host
// keeps it awake, but the host may be away.
setInterval(() => chrome.runtime.getPlatformInfo(), STAY_AWAKE_MS);

chrome.runtime.onMessage.addListener(receiveReport);
chrome.runtime.onInstalled.addListener(onInstalled);
chrome.runtime.onStartup.addListener(onStartup);

chrome.commands.onCommand.addListener((_, tab) => {
  if (tab?.id !== undefined) switchAnalyzer(tab.id);
});

chrome.tabs.onRemoved.addListener((tabId) => {
  dropCards(tabId);
  dropTab(tabId);
});
