/** The popup's lists. Each arrives by itself, so that a slow hub holds nothing back. */

/** @import { Child } from "../common/dom.js" */
/** @import { Opener } from "../common/page-rows.js" */
/** @import { Status, Suggestion } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { button, emptyNote, iconButton, problemNote } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { isWebPage, openPage, openPages } from "../common/open-pages.js";
import { pageList, suggestionRow } from "../common/page-rows.js";
import { pickUp } from "../common/pick-up.js";
import { Problem } from "../common/problem.js";
import { titleOf } from "../common/words.js";

const FEW = 3;

/** @param {string} view */
export async function openDashboard(view) {
  await chrome.tabs.create({ url: `/dashboard/dashboard.html#${view}` });
  close();
}

/** @param {chrome.tabs.Tab} tab @param {Status} status @param {boolean} justStarted */
export function suggestionSections(tab, status, justStarted) {
  const url = isWebPage(tab.url) ? tab.url : undefined;
  /** @type {Opener} */
  const open = async (address, newTab) => {
    await openPage(address, newTab ? undefined : tab.id);
    if (!newTab) close();
  };
  /** @param {{suggestions: Suggestion[]}} reply */
  const fromOthers = ({ suggestions }, fromTeam = false) =>
    suggestions.length > 0 &&
    pageList(suggestions.slice(0, FEW).map((one) => suggestionRow({ ...one, fromTeam }, open)));
  const team = async () =>
    (url ? status.shared : (await ask("team")).joined) &&
    fromOthers(await ask("team_suggest", { url }), true);

  const here = url ? suggestionsOn(tab, justStarted) : Promise.resolve([]);
  const listed = here.then(
    (suggestions) => suggestions.map((one) => one.url),
    () => [],
  );

  return [
    url && section("Where next", async () => next(await here, url, open) || nothingYet(status)),
    (!url || justStarted) &&
      section(
        "Pick up where you left off",
        async () => (await pickUp(open, await listed)) ?? (!url && nothingYet(status)),
      ),
    section("From your team", team),
    status.has_logs &&
      section("Visitors read next", async () => fromOthers(await ask("site_suggest", { url }))),
  ];
}

/** @param {string} title @param {() => Promise<Child>} load gives nothing to leave the section out */
function section(title, load) {
  const element = h("section", { hidden: true, "aria-label": title });
  load()
    .catch((error) => problemNote(Problem.from(error).message))
    .then((content) => {
      fill(element, h("h2", {}, title), content).hidden = !content;
    });
  return element;
}

/** @param {chrome.tabs.Tab} tab @param {boolean} brief to leave room below */
async function suggestionsOn({ url, title }, brief) {
  const { suggestions } = await ask("suggest", { url, title, open: await openPages() });
  return suggestions.slice(0, brief ? FEW : undefined);
}

/** @param {Suggestion[]} suggestions @param {string} url @param {Opener} open */
function next(suggestions, url, open) {
  const rows = suggestions.map((suggestion) => {
    const reject = async () => {
      await ask("dismiss", { url: suggestion.url, scope: "page", from: url });
      row.remove();
    };
    const label = `Not this page: ${titleOf(suggestion)}`;
    const row = suggestionRow(suggestion, open, iconButton("block", label, reject));
    return row;
  });
  return rows.length > 0 && pageList(rows);
}

/** @param {Status} status */
function nothingYet({ visits }) {
  return emptyNote(
    visits < 100
      ? "Trodden has seen too little to suggest a page. Your past history gives it a head start."
      : "Nothing stands out yet. Suggestions appear once a path has been taken a few times.",
    visits < 100 && button("Import my history", () => openDashboard("welcome"), "primary"),
  );
}
