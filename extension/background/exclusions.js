/**
 * The host's exclusions as last heard, so that an excluded page is not written to disk while the
 * host is away. They have a file of their own: `storage.local` would keep a removed pattern's bytes.
 */

const FILE = "exclusions";

const file = async () =>
  (await navigator.storage.getDirectory()).getFileHandle(FILE, { create: true });

/** A pattern a line. If they cannot be read, any page may be excluded. */
let known = file()
  .then(async (handle) => (await handle.getFile()).text())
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
async function save(text) {
  const writer = await (await file()).createWritable();
  await writer.write(text);
  await writer.close();
}

/** @param {Record<string, any>} fields of a waiting message */
export async function mayBeExcluded(fields) {
  return (await known).split("\n").some((pattern) => pattern && mayMention(fields, pattern));
}

/**
 * Only the host knows the exact rules of page identity and patterns, so this errs toward yes.
 * @param {Record<string, any>} fields
 * @param {string} named a site, an address or a pattern
 */
export function mayMention({ url, from, link }, named) {
  const pieces = plain(named).replace(/^(https?:\/\/)?(www\.)?|[?#].*/g, "");
  const addresses = plain([url, from, link].join(" "));
  return pieces.split("*").every((piece) => addresses.includes(piece));
}

/** Without escapes, ports or capitals. @param {string} text */
function plain(text) {
  const decoded = new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("");
  return (decoded ?? "").replace(/:\d+/g, "").toLowerCase();
}
