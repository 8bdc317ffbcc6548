/** The Link Analyzer's legend: counts, where the data comes from, and the switches. */

/** @import { Child } from "../common/dom.js" */
/** @import { Analysis, FromAnalyzer, ToAnalyzer } from "../common/messages.js" */
import { button, emptyNote, icon, iconButton, problemNote, segments } from "../common/controls.js";
import { byId, fill, h } from "../common/dom.js";
import { count } from "../common/words.js";
import { linkEntry, missingEntry } from "./legend-lists.js";
import { swatch } from "./paint.js";

const ENTRIES_AT_ONCE = 100;
/** No link is red on fewer views. */
const ENOUGH_VIEWS = 10;

const KINDS = {
  green: { name: "Followed", none: "No link here is followed often enough to be green." },
  amber: { name: "Overlooked", none: "No link leads where people go by other ways." },
  red: { name: "Left alone", none: "No link has been passed over often enough to be red." },
  plain: { name: "No verdict", none: "Every link on this page has a verdict." },
  missing: { name: "Missing links", none: "No page is often reached from here by a detour." },
};
/** @typedef {keyof typeof KINDS} Kind */

const port = chrome.runtime.connect({ name: "legend" });
const tell = (/** @type {ToAnalyzer} */ message) => port.postMessage(message);

/** @type {FromAnalyzer | undefined} */
let result;
/** @type {"small" | "summary" | Kind} */
let view = "summary";
let listed = ENTRIES_AT_ONCE;

/** @param {typeof view} next */
function go(next) {
  view = next;
  listed = ENTRIES_AT_ONCE;
  tell({ type: "resize", size: next === "small" ? next : next === "summary" ? "normal" : "large" });
  tell({ type: "spotlight", href: null });
  render();
  byId("legend").querySelector("button")?.focus();
}

function render() {
  const logo = h("img", { src: "../icons/icon.svg", alt: "", width: 16, height: 16 });
  const title = h("h1", { class: "brand" }, logo, "Link Analyzer");
  if (view === "small") {
    return show([title, iconButton("grow", "Show the legend", () => go("summary"))]);
  }
  if (view !== "summary" && result?.type === "analysis") {
    const back = iconButton("back", "Back to the legend", () => go("summary"));
    return show([back, h("h1", { class: "brand" }, KINDS[view].name)], list(view, result));
  }
  const heading = [title, iconButton("shrink", "Fold the legend", () => go("small"))];
  if (result?.type === "analysis") show(heading, switches(result), counts(result), basis(result));
  else if (result?.type === "problem") show(heading, problemNote(result.message), retry());
  else show(heading, emptyNote("Reading this page’s links…"));
}

/** @param {Child[]} heading @param {Child[]} body */
function show(heading, ...body) {
  const scrolled = document.querySelector(".entries")?.scrollTop ?? 0;
  const close = iconButton("close", "Switch the Link Analyzer off", () => tell({ type: "off" }));
  fill(byId("legend"), h("header", {}, ...heading, close), ...body);
  document.querySelector(".entries")?.scrollTo(0, scrolled);
}

const retry = () => button("Try again", () => tell({ type: "choose", choice: {} }));

/** @param {Analysis} analysis */
function switches({ source, sources, method }) {
  const noLogs = !sources.includes("visitors");
  const logs = noLogs
    ? "Needs this site’s logs: see Sites in the dashboard"
    : "From the access logs";
  return h(
    "div",
    { class: "spread" },
    segments(
      "Whose clicks",
      [
        { value: "me", label: "Me", title: "From your own history" },
        { value: "visitors", label: "Visitors", title: logs, disabled: noLogs },
      ],
      source,
      (source) => tell({ type: "choose", choice: { source, method } }),
    ),
    segments(
      "Method",
      [
        { value: "combined", label: "Combined", title: "Clicks and association rules together" },
        { value: "rules", label: "Rules", title: "Association rules alone, as HRS published them" },
      ],
      method,
      (method) => tell({ type: "choose", choice: { source, method } }),
    ),
  );
}

/** @param {Kind} kind @param {Analysis} analysis */
const linksOf = (kind, { links }) => links.filter(({ color }) => (color ?? "plain") === kind);

/** @param {Analysis} analysis */
function counts(analysis) {
  const rows = /** @type {Kind[]} */ (Object.keys(KINDS)).map((kind) => {
    const amount = (kind === "missing" ? analysis.missing : linksOf(kind, analysis)).length;
    const unmarked = kind === "plain" || kind === "missing";
    return h(
      "button",
      { type: "button", "data-key": kind, onclick: () => go(kind) },
      unmarked
        ? h("span", { class: `swatch ${kind}` }, kind === "missing" && icon("plus"))
        : swatch(kind),
      h("span", { class: "kind" }, KINDS[kind].name),
      h("b", {}, amount.toLocaleString()),
      icon("next"),
    );
  });
  return h("div", { class: "counts" }, ...rows);
}

/** @param {Analysis} analysis */
function basis({ source, views, omitted }) {
  const whose = source === "me" ? "in your history" : "in the site’s logs";
  let advice = "Point at a link to see its evidence.";
  if (views < ENOUGH_VIEWS) advice = "Marks appear as the page gets more use.";
  if (omitted) advice = `${count(omitted, "link")} past the limit went unjudged.`;
  const text = `From ${count(views, "view")} of this page ${whose}.`;
  return h("small", { class: "basis", role: "status" }, text, h("br"), advice);
}

/** @param {Kind} kind @param {Analysis} analysis */
function list(kind, analysis) {
  const links = linksOf(kind, analysis).sort((a, b) => (b.clicks ?? 0) - (a.clicks ?? 0));
  const entries =
    kind === "missing"
      ? analysis.missing.map(missingEntry)
      : links.slice(0, listed).map((link) => linkEntry(link, analysis, tell));
  if (!entries.length) return emptyNote(KINDS[kind].none);
  const more = () => {
    listed += ENTRIES_AT_ONCE;
    render();
  };
  const attributes = { class: "entries", tabindex: 0, "aria-label": KINDS[kind].name };
  return h(
    "ul",
    attributes,
    ...entries,
    links.length > listed && h("li", {}, button("Show more", more)),
  );
}

port.onMessage.addListener((/** @type {FromAnalyzer} */ message) => {
  result = message;
  render();
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") view in KINDS ? go("summary") : tell({ type: "off" });
});
render();
