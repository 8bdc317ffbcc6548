/** A picture of the paths into and out of one page. A band's width is its share of the traffic. */

/** @import { Page, Replies, Step } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { emptyNote } from "../common/controls.js";
import { h, svg } from "../common/dom.js";
import { monogram } from "../common/page-rows.js";
import { count, titleOf } from "../common/words.js";
import { live, shortForm } from "./parts.js";

const MAX_STEPS = 6;
const ROW_HEIGHT = 52;
const WIDEST_BAND = 30;
const TRUNK_HEIGHT = 64;

/** @param {Page} page @param {string} detail @param {(page: Page) => void} choose */
export function pageButton(page, detail, choose) {
  const title = h("span", { class: "page-title" }, h("bdi", {}, titleOf(page)));
  return h(
    "button",
    { type: "button", class: "page-button", title: page.url, onclick: () => choose(page) },
    monogram(page.site),
    h("span", { class: "page-text" }, title, h("small", {}, detail)),
  );
}

/** The picture of one page's paths, in which any other page can be chosen. @param {string} url */
export function pathPicture(url) {
  const { element, refresh } = live(async () => [picture(await ask("paths", { url }), choose)]);
  element.tabIndex = -1;
  /** @param {Page} page */
  async function choose(page) {
    url = page.url;
    await refresh();
    element.focus();
  }
  return { element, choose };
}

/** The picture with a search field. @param {string} url */
export function pathExplorer(url) {
  const { element, choose } = pathPicture(url);
  const words = {
    label: "Page to show",
    placeholder: "Find a page by title or address",
    action: "Show",
  };
  const form = shortForm(words, async (text) => {
    const { pages } = await ask("search", { text });
    if (!pages.length) throw new Error(`No page in your history matches “${text}”.`);
    await choose(pages.reduce((best, page) => (page.visits > best.visits ? page : best)));
  });
  return { parts: [element, form], choose };
}

/** @param {Replies["paths"]} paths @param {(page: Page) => void} choose */
function picture({ page, views, before, after }, choose) {
  const sides = [before, after].map((steps) => steps.slice(0, MAX_STEPS));
  const height = Math.max(2, ...sides.map(({ length }) => length)) * ROW_HEIGHT;
  const busiest = Math.max(...sides.flat().map(({ times }) => times));
  const total = Math.max(...sides.map((steps) => steps.reduce((sum, { times }) => sum + times, 0)));
  const scale = Math.min(WIDEST_BAND / busiest, TRUNK_HEIGHT / total);

  /** @param {Step[]} steps @param {string} label @param {string} ifNone */
  const column = (steps, label, ifNone) =>
    h(
      "div",
      { class: "steps", role: "group", "aria-label": label, style: `--row: ${ROW_HEIGHT}px` },
      ...steps.map((step) =>
        pageButton(step, `${count(step.times, "time")} · ${step.site}`, choose),
      ),
      !steps.length && emptyNote(ifNone),
    );
  return h(
    "div",
    { class: "paths" },
    h("small", { class: "came" }, "Came from"),
    h("small", { class: "went" }, "Went on to"),
    column(sides[0], "Came from", "You open this page directly."),
    bands(sides[0], scale, height, "in"),
    h(
      "div",
      { class: "trunk" },
      h("b", {}, h("bdi", {}, titleOf(page))),
      h("small", {}, page.site),
      h("small", {}, count(views, "visit")),
    ),
    bands(sides[1], scale, height, "out"),
    column(sides[1], "Went on to", "Your trail has always ended here."),
  );
}

/** @param {Step[]} steps @param {number} scale @param {number} height @param {"in" | "out"} way */
function bands(steps, scale, height, way) {
  const widths = steps.map(({ times }) => Math.max(times * scale, 1.5));
  let joined = (height - widths.reduce((sum, width) => sum + width, 0)) / 2;
  const shapes = widths.map((width, row) => {
    const apart = height / 2 + (row - (steps.length - 1) / 2) * ROW_HEIGHT - width / 2;
    const [left, right] = way === "in" ? [apart, joined] : [joined, apart];
    joined += width;
    const top = `M0 ${left}C50 ${left} 50 ${right} 100 ${right}`;
    const bottom = `v${width}C50 ${right + width} 50 ${left + width} 0 ${left + width}Z`;
    return svg("path", { d: top + bottom });
  });
  const box = { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none", height };
  return svg("svg", { ...box, class: "bands", "aria-hidden": true }, ...shapes);
}
