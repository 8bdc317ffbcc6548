/** History, searched by title and address. */

/** @import { Replies } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { button, emptyNote, iconButton } from "../common/controls.js";
import { h } from "../common/dom.js";
import { pageList, pageRow } from "../common/page-rows.js";
import { count, day, timeOfDay, titleOf } from "../common/words.js";
import { forget } from "./forgetting.js";
import { live } from "./parts.js";
import { pathPicture } from "./paths.js";

const PAGES_AT_ONCE = 50;

/** @typedef {Replies["search"]["pages"][number]} Found */

export function historyView() {
  const label = "Search by title or address";
  const input = h("input", {
    type: "search",
    autocomplete: "off",
    placeholder: label,
    "aria-label": label,
  });
  const { element, refresh } = live(() => results(input.value.trim()));
  input.addEventListener("input", refresh);
  return [
    h(
      "section",
      { class: "panel", "aria-label": "Pages" },
      h("search", { class: "line" }, input),
      element,
    ),
  ];
}

/** @param {string} text */
async function results(text) {
  const days = h("div", { class: "days" });
  const more = button("Show more", load);
  /** @type {Found | undefined} */
  let last;

  async function load() {
    more.disabled = true;
    const { pages } = await ask("search", { text, before: last?.time, limit: PAGES_AT_ONCE });
    for (const page of pages) {
      if (!last || day(last.time) !== day(page.time))
        days.append(h("h2", {}, day(page.time)), pageList([]));
      days.lastElementChild?.append(row(page));
      last = page;
    }
    Object.assign(more, { hidden: pages.length < PAGES_AT_ONCE, disabled: false });
  }

  await load();
  if (last) return [days, more];
  if (text) return [emptyNote(`No title or address holds “${text}”. Try fewer words.`)];
  return [emptyNote("No pages yet.", h("a", { href: "#welcome" }, "Import your history"))];
}

/** @param {Found} page */
function row(page) {
  const title = titleOf(page);
  const paths = h("li", { class: "unfolded" });
  const togglePaths = () => {
    if (paths.isConnected) return paths.remove();
    paths.replaceChildren(pathPicture(page.url).element);
    element.after(paths);
  };
  const erase = async () => {
    if (!(await forget({ url: page.url }, `“${title}”`))) return;
    element.remove();
    paths.remove();
  };
  const element = pageRow(page, {
    detail: `${count(page.visits, "visit")} · last at ${timeOfDay(page.time)}`,
    actions: [
      iconButton("paths", `Paths of ${title}`, togglePaths),
      iconButton("erase", `Forget ${title}`, erase),
    ],
  });
  return element;
}
