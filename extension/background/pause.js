/**
 * Pausing is the host's setting. The extension remembers its last known value, so that nothing is
 * queued during a pause even while the host is away.
 */

import { showBadge } from "./badge.js";
import { post } from "./outbox.js";

let paused = chrome.storage.local.get("paused").then((kept) => kept.paused === true);
paused.then((value) => showBadge({ paused: value }));

export const isPaused = () => paused;

/** @param {boolean | undefined} value what the host last said */
export async function notePaused(value) {
  if (value === undefined) return;
  const before = paused;
  paused = Promise.resolve(value);
  await showBadge({ paused: value });
  if ((await before) !== value) await chrome.storage.local.set({ paused: value });
}

/** The change queues behind earlier visits, which are thus still recorded. @param {boolean} value */
export async function setPaused(value) {
  await notePaused(value);
  await post("settings", { change: { paused: value }, time: Date.now() / 1000 });
  await notePaused(value);
}
