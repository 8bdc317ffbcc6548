/** Erasing history. Every way of doing it asks first and says how much went. */

/** @import { Forgetting } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { button } from "../common/controls.js";
import { h } from "../common/dom.js";
import { count, day } from "../common/words.js";
import { confirmed, panel, shortForm, toast } from "./parts.js";

const HOUR = 3600;

/** @param {Forgetting} what @param {string} named @returns whether the user went through with it */
export async function forget(what, named, cancel = "Cancel") {
  const warning =
    "The visits and all that was learned from them are erased for good, on a team’s hub too. The browser’s own history is not touched.";
  if (
    !(await confirmed({ title: `Forget ${named}?`, action: "Forget", cancel }, h("p", {}, warning)))
  ) {
    return false;
  }
  const { visits } = await ask("forget", what);
  toast(`Erased ${count(visits, "visit")}.`);
  return true;
}

export function forgettingPanel() {
  const words = {
    label: "Site or page to forget",
    placeholder: "example.org, a page’s address, or example.org/private/*",
    action: "Forget",
  };
  const byName = shortForm(words, async (text) => {
    const meant = await ask("interpret", { text });
    await forget(meant.what, meant.words);
  });
  /** @param {string} named @param {number} seconds */
  const recent = (named, seconds) =>
    button(`Forget the ${named}`, () => {
      const until = Date.now() / 1000;
      return forget({ since: until - seconds, until }, `the ${named}`);
    });
  const everything = button(
    "Forget everything",
    () => forget({ everything: true }, "everything"),
    "danger",
  );
  return panel(
    "Forget",
    "What is forgotten does not come back with a later import.",
    byName,
    byDates(),
    h(
      "div",
      { class: "line" },
      recent("last hour", HOUR),
      recent("last day", 24 * HOUR),
      recent("last week", 168 * HOUR),
      everything,
    ),
  );
}

function byDates() {
  const [first, last] = ["first", "last"].map((name) =>
    h("input", { type: "date", name, required: true }),
  );
  first.addEventListener("change", () => last.setAttribute("min", first.value));
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    // With a time of day, a date is read in the user's own zone.
    const since = Date.parse(`${first.value}T00:00:00`) / 1000;
    const until = Date.parse(`${last.value}T23:59:59.999`) / 1000;
    return forget({ since, until }, `${day(since)} to ${day(until)}`);
  }
  return h(
    "form",
    { class: "line", onsubmit },
    h("label", { class: "line" }, "From", first),
    h("label", { class: "line" }, "to", last),
    h("button", { class: "plain" }, "Forget these days"),
  );
}
