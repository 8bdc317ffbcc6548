/** Requests from the popup and the dashboard. Most pass straight to the host. */

/** @import { Progress } from "../common/protocol.js" */
import { Problem } from "../common/problem.js";
import { refreshAnalyzers, switchAnalyzer } from "./analyzer.js";
import { takePickUp } from "./badge.js";
import { dropCards } from "./cards.js";
import { noteExclusions } from "./exclusions.js";
import { askHost } from "./host.js";
import { backlog, deliver, purge } from "./outbox.js";
import { isPaused, notePaused, setPaused } from "./pause.js";
import { tabState } from "./tabs.js";
import { forgetDepartures } from "./trail.js";

const BACKLOG_WAIT_MS = 3000;

/** @type {Record<string, (fields: any) => Promise<object | void>>} */
const LOCAL = {
  pause: ({ paused }) => setPaused(paused),
  toggle_analyzer: ({ tabId, on }) => switchAnalyzer(tabId, on),

  async browser_state({ tabId }) {
    const analyzing = Boolean((await tabState(tabId)).analyzer);
    const pickUp = tabId !== undefined && (await takePickUp());
    return { paused: await isPaused(), ...(await backlog()), analyzing, pickUp };
  },

  async status(fields) {
    // A long backlog must not keep the popup blank.
    await Promise.race([deliver(), new Promise((resolve) => setTimeout(resolve, BACKLOG_WAIT_MS))]);
    const status = await askHost("status", fields);
    await Promise.all([notePaused(status.paused), noteExclusions(status.exclude)]);
    return status;
  },

  async forget(what) {
    // What the host can take now, it erases by its exact rules.
    await deliver();
    await purge(what);
    forgetDepartures();
    dropCards();
    const reply = await askHost("forget", what);
    refreshAnalyzers();
    return reply;
  },
};

/** @param {chrome.runtime.Port} port */
export function serveRequest(port) {
  let listening = true;
  port.onDisconnect.addListener(() => {
    listening = false;
  });
  const answer = (/** @type {object} */ message) => listening && port.postMessage(message);
  const onProgress = (/** @type {Progress} */ progress) => answer({ progress });

  port.onMessage.addListener(async ({ type, fields }) => {
    try {
      answer({ reply: await (LOCAL[type]?.(fields) ?? askHost(type, fields, onProgress)) });
    } catch (error) {
      const { code, message } = Problem.from(error);
      answer({ error: { code, message } });
    }
  });
}
