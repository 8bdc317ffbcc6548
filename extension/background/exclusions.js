/**
 * The host's exclusions as last heard, so that an excluded page is not written to disk while the
 * host is away. They have a file of their own: `storage.local` would keep a removed pattern's bytes.
 */

import { readText, writeText } from "./files.js";

const FILE = "exclusions";

const file = async () =>
  (await navigator.storage.getDirectory()).getFileHandle(FILE, { create: true });

/** A pattern a line. If they cannot be read, any page may be excluded. */
let known = file()
  .then(readText)
  .catch(() => "*");

/** @param {string[] | undefined} patterns what the host last said */
export async function noteExclusions(patterns) {
  if (!patterns) return;
  const text = patterns.join("\n");
  known = known.then(async (before) => {
    if (before !== text) await save(text).catch(reportError);
    return text;
  });
  await known;
}

/** @param {string} text */
const save = async (text) => writeText(await file(), text);

/** @param {Record<string, any>} fields of a waiting message */
export async function mayBeExcluded(fields) {
  const addresses = addressesIn(fields);
  // A pattern without a port covers every port.
  const spellings = `${addresses} ${addresses.replace(/:\d+/g, "")}`;
  return (await known).split("\n").some((pattern) => pattern && mentioning(pattern)(spellings));
}

/**
 * A test for `addressesIn` a message. Only the host knows the exact rules of page identity and
 * patterns, so it errs toward yes.
 * @param {string} named a site, an address or a pattern
 */
export function mentioning(named) {
  const pieces = plain(named.replace(/^(https?:\/\/)?(www\.)?|[?#].*/gi, "")).split("*");
  return (/** @type {string} */ addresses) => pieces.every((piece) => addresses.includes(piece));
}

/** @param {Record<string, any>} fields */
export const addressesIn = ({ url, from, link }) => plain([url, from, link].join(" "));

/** Without escapes or capitals. @param {string} text */
function plain(text) {
  const decoded = new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("");
  return (decoded ?? "").toLowerCase();
}
