/** What was learned: totals, paths, habits, routines, and how good the suggestions are. */

/** @import { Page, Replies } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { emptyNote, icon } from "../common/controls.js";
import { h } from "../common/dom.js";
import { groupBox } from "../common/page-rows.js";
import { count, day } from "../common/words.js";
import { evaluation } from "./evaluation.js";
import { panel } from "./parts.js";
import { pageButton, pathExplorer } from "./paths.js";

const MAX_HABITS = 8;
const MAX_GROUPS = 4;

export async function learnedView() {
  const routines = await ask("routines");
  const { visits, habits, groups } = routines;
  if (!visits) {
    const start = h("a", { href: "#welcome" }, "Import your history");
    return [
      panel(
        "Nothing yet",
        null,
        emptyNote("Trodden learns as you browse, or at once from your past.", start),
      ),
    ];
  }
  const first = habits[0]?.to ?? (await ask("search", { limit: 1 })).pages[0];
  const paths = pathExplorer(first.url);
  return [
    totals(routines),
    panel(
      "Paths",
      "Where you come from and where you go. Choose any page to follow it.",
      ...paths.parts,
    ),
    panel(
      "Habits",
      "The steps that you take most reliably.",
      habits.length
        ? h(
            "ul",
            { class: "rows" },
            ...habits.slice(0, MAX_HABITS).map((one) => habit(one, paths.choose)),
          )
        : emptyNote("None yet. A habit is a step from one page to another, taken several times."),
    ),
    panel(
      "Routines",
      "Pages that you usually open together.",
      groups.length
        ? h(
            "div",
            { class: "groups" },
            ...groups.slice(0, MAX_GROUPS).map((group) => groupBox(group)),
          )
        : emptyNote("None yet. They appear once the same pages share several sessions."),
    ),
    evaluation(),
  ];
}

/** @param {Replies["routines"]} routines */
function totals({ visits, pages, sessions, since }) {
  /** @param {string} figure @param {string} unit */
  const tile = (figure, unit) =>
    h(
      "p",
      { class: "tile" },
      h("b", { class: "figure" }, figure),
      h("span", { class: "note" }, unit),
    );
  return h(
    "div",
    { class: "tiles" },
    tile(visits.toLocaleString(), "visits"),
    tile(pages.toLocaleString(), "different pages"),
    tile(sessions.toLocaleString(), "browsing sessions"),
    since !== null && tile(day(since), "first visit"),
  );
}

/** @param {Replies["routines"]["habits"][number]} habit @param {(page: Page) => void} choose */
function habit({ from, to, times, of }, choose) {
  return h(
    "li",
    { class: "habit" },
    pageButton(from, from.site, choose),
    icon("next"),
    pageButton(to, to.site, choose),
    h(
      "span",
      { class: "share" },
      h("small", {}, `${times.toLocaleString()} of ${count(of, "time")}`),
      h("span", { class: "meter", style: `--share: ${times / of}` }),
    ),
  );
}
