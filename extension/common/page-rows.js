/** A page as a row in a list: the same in the card, the popup and the dashboard. */

/** @import { Child } from "./dom.js" */
/** @import { Group, Page, Suggestion } from "./protocol.js" */
import { button } from "./controls.js";
import { h } from "./dom.js";
import { isWebPage, openPage } from "./open-pages.js";
import { capitalized, titleOf } from "./words.js";

/** @typedef {(url: string, newTab: boolean) => unknown} Opener */

/** Stands in for a favicon, which would have to be fetched. @param {string} site */
export function monogram(site) {
  const hue = [...site].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  const attributes = { class: "monogram", style: `--hue: ${hue}`, "aria-hidden": true };
  return h("span", { ...attributes, "data-letter": site.charAt(0) });
}

/**
 * @param {Page} page
 * @param {Opener | undefined} open without it, the link opens a new tab
 * @param {Child[]} children
 */
function pageLink(page, open, ...children) {
  /** @param {MouseEvent} event */
  const follow = (event) => {
    if (!open || event.button > 1) return;
    event.preventDefault();
    open(page.url, event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey);
  };
  const target = { href: isWebPage(page.url) && page.url, target: "_blank", rel: "noreferrer" };
  const title = `${titleOf(page)}\n${page.url}`;
  return h("a", { ...target, title, onclick: follow, onauxclick: follow }, ...children);
}

/** @param {Page} page @param {{detail: string, tag?: string, open?: Opener, actions?: Child[]}} options */
export function pageRow(page, { detail, tag, open, actions = [] }) {
  const title = titleOf(page);
  const site = page.site !== title && h("span", {}, page.site);
  const text = h(
    "span",
    { class: "page-text" },
    h(
      "span",
      { class: "page-title" },
      h("bdi", {}, title),
      tag && h("span", { class: "tag" }, tag),
    ),
    h("small", { class: "page-facts" }, site, h("span", { title: detail }, detail)),
  );
  return h(
    "li",
    { class: "page-row" },
    pageLink(page, open, monogram(page.site), text),
    ...actions,
  );
}

/** @param {Suggestion} suggestion @param {Opener} [open] @param {Child[]} actions */
export function suggestionRow(suggestion, open, ...actions) {
  const tag = suggestion.fromTeam ? "New to you" : undefined;
  return pageRow(suggestion, { detail: suggestion.reason, tag, open, actions });
}

/** @param {Child[]} rows */
export const pageList = (rows) => h("ul", { class: "pages" }, ...rows);

/** Pages that are usually opened together. @param {Group} group @param {Opener} [open] */
export function groupBox({ pages, reason }, open) {
  const openAll = () => Promise.all(pages.map(({ url }) => openPage(url)));
  return h(
    "div",
    { class: "group" },
    h("div", { class: "spread" }, h("p", {}, capitalized(reason)), button("Open all", openAll)),
    h(
      "ul",
      {},
      ...pages.map((page) => h("li", {}, pageLink(page, open, h("bdi", {}, titleOf(page))))),
    ),
  );
}
