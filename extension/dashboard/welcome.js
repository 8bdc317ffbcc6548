/** The first run: check the connection, import, and see the first suggestions. */

/** @import { Profile, Progress } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { emptyNote, icon } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { pickUp } from "../common/pick-up.js";
import { accessNote } from "../common/web-access.js";
import { count } from "../common/words.js";
import { jobButton, live, panel } from "./parts.js";

export async function welcomeView() {
  const { version } = await ask("hello");
  const suggestions = live(async () => [
    (await pickUp()) ?? emptyNote("They appear here after an import, or after a day of browsing."),
  ]);
  const firstSuggestions = panel("Your first suggestions", null, suggestions.element);
  const afterImport = async () => {
    await suggestions.refresh();
    firstSuggestions.scrollIntoView({ block: "nearest" });
  };
  return [
    await accessNote(),
    h("p", { class: "done" }, icon("check"), `Connected to Trodden ${version} on this computer`),
    panel(
      "Bring your history",
      "Trodden is useful at once if it can learn from your past. Your browsers’ own files are only read.",
      live(async () => importer((await ask("profiles")).profiles, afterImport)).element,
    ),
    firstSuggestions,
    await tips(),
  ];
}

/** @param {Profile[]} profiles @param {() => Promise<void>} afterImport */
function importer(profiles, afterImport) {
  if (!profiles.length) {
    return [emptyNote("No browser profile was found. To read a file, run `trodden import FILE`.")];
  }
  const rows = profiles.map(({ path, browser, name, visits, problem }) =>
    h(
      "label",
      { class: "profile", title: path },
      h("input", {
        type: "checkbox",
        value: path,
        checked: Boolean(visits),
        disabled: visits === null,
      }),
      h("span", {}, h("b", {}, browser), " ", h("span", { class: "note" }, name)),
      h("span", { class: "note" }, problem ?? count(visits ?? 0, "visit")),
    ),
  );
  const list = h("div", { class: "rows" }, ...rows);
  const outcome = h("div", { role: "status" });

  /** @param {(progress: Progress) => void} onProgress */
  async function run(onProgress) {
    const paths = [...list.querySelectorAll("input")].flatMap((box) =>
      box.checked ? box.value : [],
    );
    if (!paths.length) throw new Error("Tick at least one profile to import.");
    const { added, known, bookmarks } = await ask("import", { paths }, onProgress);
    const repeats = known ? ` ${count(known, "visit was", "visits were")} already here.` : "";
    const summary = `Imported ${count(added, "visit")} and ${count(bookmarks, "bookmark")}.${repeats}`;
    fill(outcome, h("p", { class: "done" }, icon("check"), summary));
    await afterImport();
  }
  return [list, h("div", { class: "line" }, jobButton("Import", run), outcome)];
}

async function tips() {
  const commands = await chrome.commands.getAll();
  /** @param {string} title @param {string} text @param {string} [command] */
  const tip = (title, text, command) => {
    const keys = commands.find(({ name }) => name === command)?.shortcut;
    return h(
      "div",
      { class: "tile" },
      h("b", {}, title),
      h("p", { class: "note" }, text),
      keys && h("kbd", {}, keys),
    );
  };
  return h(
    "div",
    { class: "tiles" },
    tip(
      "Just browse",
      "A small card appears in the corner when Trodden is fairly sure where you are going.",
    ),
    tip(
      "Ask at any time",
      "The toolbar button has suggestions for any page. Pin it to keep it in sight.",
      "_execute_action",
    ),
    tip(
      "See the worn paths",
      "The Link Analyzer marks the links you follow green, and those you never do red.",
      "analyzer",
    ),
  );
}
