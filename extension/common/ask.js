/** How the popup and the dashboard reach the host: through the background, which owns the pipe. */

/** @import { Progress, Replies } from "./protocol.js" */
import { Problem } from "./problem.js";

/**
 * The host's requests, and those that the background answers itself.
 * @typedef {Replies & {
 *   pause: object,
 *   toggle_analyzer: object,
 *   browser_state: {
 *     paused: boolean, waiting: number, obstacle?: string, analyzing: boolean, pickUp: boolean,
 *   },
 * }} Answers
 */

/**
 * @template {keyof Answers} T
 * @param {T} type
 * @param {object} [fields]
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Answers[T]>}
 */
export function ask(type, fields = {}, onProgress) {
  return new Promise((resolve, reject) => {
    const port = chrome.runtime.connect({ name: "request" });
    port.onMessage.addListener(({ progress, reply, error }) => {
      if (progress) return onProgress?.(progress);
      port.disconnect();
      if (error) reject(new Problem(error));
      else resolve(reply);
    });
    port.onDisconnect.addListener(() =>
      reject(new Problem({ code: "away", message: "The extension restarted. Try again." })),
    );
    port.postMessage({ type, fields });
  });
}
