/**
 * Messages that must reach the host, in order. One leaves the queue only when it is answered, and
 * a visit's `uid` makes a second sending harmless, so each counts exactly once.
 */

/** @import { Forgetting, Replies } from "../common/protocol.js" */
/** @import { Message } from "./shelf.js" */
import { openPages } from "../common/open-pages.js";
import { Problem } from "../common/problem.js";
import { showBadge } from "./badge.js";
import { addressesIn, mentioning } from "./exclusions.js";
import { askHost } from "./host.js";
import { discard, keepInMemory, keepOnDisk, nextKey, shelved } from "./shelf.js";

// Weeks of browsing, within what session storage holds. Past either limit the oldest goes.
const MAX_MESSAGES = 5000;
const MAX_CHARACTERS = 3_000_000;

/**
 * @typedef {object} Entry
 * @property {string} text the message as JSON
 * @property {boolean} [fleeting] it gets one try, and is never kept
 * @property {(reply?: any) => void} [answer] tells its sender how the first try went
 * @property {boolean} [settled] it has been put on disk, or found unfit for that
 */

/** @type {Map<string, Entry>} */
const queue = new Map();
let characters = 0;
/** @type {string | undefined} */
let obstacle;

const loaded = shelved().then((found) => {
  for (const [key, text] of found) enter(key, { text });
}, reportError);

let turn = loaded;

/**
 * Sending and erasing take turns, so that no file is written after its message was erased.
 * @param {() => Promise<void>} work
 */
function inTurn(work) {
  turn = turn.then(work).catch(reportError);
  return turn;
}

/**
 * @template {Message["type"]} T
 * @param {T} type
 * @param {object} fields
 * @returns {Promise<Replies[T] | undefined>} the reply, unless the message was refused or must wait
 */
export async function post(type, fields, { fleeting = false } = {}) {
  await loaded;
  const key = nextKey();
  const text = JSON.stringify({ type, fields });
  if (!fleeting) keepInMemory(key, text).catch(reportError);
  return new Promise((answer) => {
    enter(key, { text, fleeting, answer });
    deliver();
  });
}

/** @type {Promise<void> | undefined} a round that has yet to begin, which latecomers can join */
let nextRound;

/** Send all that waits. If the host cannot take it, the next page view tries again. */
export function deliver() {
  nextRound ??= inTurn(async () => {
    nextRound = undefined;
    for (const [key, entry] of queue) {
      try {
        const reply = await send(entry);
        entry.answer?.(reply);
        noteObstacle(undefined);
      } catch (error) {
        const problem = Problem.from(error);
        noteObstacle(problem.passing ? problem.message : undefined);
        if (problem.passing) return putAside();
      }
      await remove(key);
    }
  });
  return nextRound;
}

/** How many visits wait, and why. */
export async function backlog() {
  await loaded;
  const visits = [...queue.values()].filter(({ text }) => text.startsWith('{"type":"visit"'));
  return { waiting: visits.length, obstacle: visits.length ? obstacle : undefined };
}

/** @param {string | undefined} message */
function noteObstacle(message) {
  obstacle = message;
  showBadge({ away: message !== undefined });
}

/** Erase waiting messages about what the user forgets. @param {Forgetting} what */
export function purge({ url, site, pattern, since = 0, until = Infinity }) {
  const mentions = mentioning(url ?? site ?? pattern ?? "");
  return inTurn(async () => {
    for (const [key, { text }] of queue) {
      const { fields } = /** @type {Message} */ (JSON.parse(text));
      if (!fields.url || fields.time < since || fields.time > until) continue;
      if (mentions(addressesIn(fields))) await remove(key);
    }
  });
}

/** @param {Entry} entry */
async function send({ text, answer }) {
  const { type, fields } = /** @type {Message} */ (JSON.parse(text));
  const wantsSuggestions = type === "visit" && answer;
  return askHost(type, wantsSuggestions ? { ...fields, open: await openPages() } : fields);
}

async function putAside() {
  for (const [key, entry] of queue) {
    entry.answer?.();
    entry.answer = undefined;
    if (entry.fleeting || queue.size > MAX_MESSAGES || characters > MAX_CHARACTERS) {
      await remove(key);
    } else if (!entry.settled) {
      entry.settled = true;
      await keepOnDisk(key, entry.text).catch(reportError);
    }
  }
}

/** @param {string} key @param {Entry} entry */
function enter(key, entry) {
  queue.set(key, entry);
  characters += entry.text.length;
}

/** @param {string} key */
async function remove(key) {
  const entry = queue.get(key);
  queue.delete(key);
  characters -= entry?.text.length ?? 0;
  entry?.answer?.();
  await discard(key);
}
