/**
 * Where undelivered messages outlast the background script.
 *
 * All are kept in session storage, which is memory. To outlast the browser too, a message that
 * has to wait gets a file of its own: `storage.local` would keep its bytes after deletion.
 */

/** @typedef {{type: "visit" | "title" | "dismiss" | "settings", fields: Record<string, any>}} Message */

import { mayBeExcluded } from "./exclusions.js";
import { readText, writeText } from "./files.js";

const PREFIX = "waiting-";
/** Named for the version of the files' format. */
const FOLDER = "queue-1";

// The host tells secrets from look-alikes. Without it, anything doubtful stays off the disk.
const MAY_HOLD_SECRET = new RegExp(
  [
    String.raw`(pass|pw|token|secret|key|code|auth|sig|otp|jwt|sess|sid|state|ticket|nonce|srf|saml|cred|hash|hmac|bearer|assertion|reset|invite|magic|verify|confirm|tok|x-amz|x-goog)[\w%\]-]*(=|%(25)*3D)`,
    String.raw`/[\w-]*(reset|verif|confirm|activat|magic|invit|unsubscribe|token|password|recover|login|signin|auth|webhook)[\w-]*/`,
    String.raw`:[^\s/"]+(@|%(25)*40)`,
    String.raw`(?=[a-z]{0,15}\d)[a-z\d]{16}|\w{24}|\b(eyJ|glpat-|xox[abp]-)|/\(S\(`,
  ].join("|"),
  "i",
);

/** @type {Set<string>} */
const filed = new Set();
const folder = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
let lastStamp = 0;

/** A key that sorts after every key so far, even if the clock is set back. */
export function nextKey() {
  lastStamp = Math.max(lastStamp + 1, Date.now());
  return `${PREFIX}${lastStamp}`;
}

/** @returns {Promise<[string, string][]>} each key with its message as JSON, oldest first */
export async function shelved() {
  /** @type {Record<string, string>} */
  const found = await chrome.storage.session.get();
  for await (const [key, handle] of (await folder()).entries()) {
    const text = await readText(/** @type {FileSystemFileHandle} */ (handle));
    if (text && key.startsWith(PREFIX) && !key.includes(".")) {
      filed.add(key);
      found[key] = text;
    } else {
      // The browser ended in the middle of writing it.
      await (await folder()).removeEntry(key);
    }
  }
  const keys = Object.keys(found)
    .filter((key) => key.startsWith(PREFIX))
    .sort();
  lastStamp = Number(keys.at(-1)?.slice(PREFIX.length) ?? 0);
  return keys.map((key) => [key, found[key]]);
}

/** @param {string} key @param {string} text */
export function keepInMemory(key, text) {
  return chrome.storage.session.set({ [key]: text });
}

/** @param {string} key @param {string} text */
export async function keepOnDisk(key, text) {
  if (filed.has(key)) return;
  const { fields } = /** @type {Message} */ (JSON.parse(text));
  const { url, from, link, title } = fields;
  if (MAY_HOLD_SECRET.test([url, from, link, title].join(" "))) return;
  if (url && (await mayBeExcluded(fields))) return;
  const file = await (await folder()).getFileHandle(key, { create: true });
  filed.add(key);
  await writeText(file, text);
}

/** @param {string} key */
export async function discard(key) {
  await chrome.storage.session.remove(key);
  if (filed.delete(key)) await (await folder()).removeEntry(key);
}
