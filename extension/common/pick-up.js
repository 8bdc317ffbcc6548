/** Where to pick up: pages and groups of pages for the start of a session. */

/** @import { Opener } from "./page-rows.js" */
import { ask } from "./ask.js";
import { h } from "./dom.js";
import { openPages } from "./open-pages.js";
import { groupBox, pageList, suggestionRow } from "./page-rows.js";

const MAX_GROUPS = 2;

/**
 * @param {Opener} [open]
 * @param {string[]} [listed] addresses that are on show already
 * @returns {Promise<HTMLElement | null>} null if nothing is known yet
 */
export async function pickUp(open, listed = []) {
  const { groups, suggestions: all } = await ask("resume", { open: await openPages() });
  const suggestions = all.filter(({ url }) => !listed.includes(url));
  if (!suggestions.length && !groups.length) return null;
  return h(
    "div",
    { class: "pick-up" },
    pageList(suggestions.map((suggestion) => suggestionRow(suggestion, open))),
    ...groups.slice(0, MAX_GROUPS).map((group) => groupBox(group, open)),
  );
}
