/** The settings, and the lists of what is not recorded or not shown. */

/** @import { Settings } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { iconButton, segments, toggle } from "../common/controls.js";
import { h } from "../common/dom.js";
import { count } from "../common/words.js";
import { forget, forgettingPanel } from "./forgetting.js";
import { confirmed, jobButton, live, panel, shortForm, toast } from "./parts.js";

const MAX_CHIPS = 200;
const RETENTIONS = new Map([
  [0, "Forever"],
  [730, "2 years"],
  [365, "1 year"],
  [90, "90 days"],
  [30, "30 days"],
]);

/** @type {{value: Settings["cards"], label: string, title: string}[]} */
const CARD_LEVELS = [
  { value: "off", label: "Off", title: "Never. Suggestions stay in the toolbar popup." },
  { value: "quiet", label: "Quiet", title: "Only when Trodden is very sure." },
  { value: "normal", label: "Normal", title: "When a suggestion is likely to be right." },
  { value: "eager", label: "Eager", title: "More often, and so more often wrong." },
];

export function privacyView() {
  return [live(settingsPanels).element];
}

/** @param {() => Promise<void>} refresh */
async function settingsPanels(refresh) {
  // Asking for the status first delivers a pause that was made while the host was away.
  await ask("status");
  const { settings, path } = await ask("settings");
  /** @param {Partial<Settings>} change */
  const save = (change) => ask("settings", { change }).then(refresh);
  const pause = (/** @type {boolean} */ paused) => ask("pause", { paused }).then(refresh);

  /** @param {"never_suggest" | "no_cards_on"} key @param {string} label */
  const siteList = (key, label) =>
    editableList(
      { label, placeholder: "example.org" },
      settings[key],
      (site) => save({ [key]: [...new Set([...settings[key], site])] }),
      (site) => save({ [key]: settings[key].filter((other) => other !== site) }),
    );

  return [
    panel(
      "Recording",
      null,
      toggle(
        "Pause recording",
        "Nothing is stored, in any browser, until you switch this off.",
        settings.paused,
        pause,
      ),
      retention(settings.retention_days, (days) => save({ retention_days: days }), refresh),
      editableList(
        { label: "Never record", placeholder: "bank.example, or example.org/private/*" },
        settings.exclude,
        (pattern) => exclude(pattern, refresh),
        (pattern) => ask("exclude", { pattern, remove: true }).then(refresh),
      ),
    ),
    panel(
      "Suggestions",
      null,
      setting(
        "Cards on pages",
        CARD_LEVELS.find(({ value }) => value === settings.cards)?.title,
        segments("Cards on pages", CARD_LEVELS, settings.cards, (cards) => save({ cards })),
      ),
      siteList("no_cards_on", "No cards while on"),
      siteList("never_suggest", "Never suggest"),
    ),
    forgettingPanel(),
    panel(
      "Your data",
      `An export holds your visits, bookmarks and answers, and \`trodden import\` reads it back. These settings are kept in \`${path}\`.`,
      jobButton("Export everything", exportAll, "plain"),
    ),
  ];
}

/** @param {string} name @param {string | undefined} note @param {HTMLElement} control */
function setting(name, note, control) {
  return h("div", { class: "spread" }, h("p", {}, name, h("br"), h("small", {}, note)), control);
}

/** @param {number} days @param {(days: number) => unknown} save @param {() => unknown} undo */
function retention(days, save, undo) {
  const choices = new Map([...RETENTIONS, [days, RETENTIONS.get(days) ?? count(days, "day")]]);
  const options = [...choices].map(([value, name]) =>
    h("option", { value, selected: value === days }, name),
  );
  const name = "Keep history for";
  const select = h("select", { "aria-label": name, "data-key": name }, ...options);
  select.addEventListener("change", async () => {
    const chosen = Number(select.value);
    const erases = chosen > 0 && (days === 0 || chosen < days);
    const words = { title: `Keep only ${choices.get(chosen)}?`, action: "Erase older visits" };
    const agreed =
      !erases ||
      (await confirmed(
        words,
        h("p", {}, "Older visits are erased for good, now and from now on."),
      ));
    await (agreed ? save(chosen) : undo());
  });
  return setting(name, "Older visits are erased.", select);
}

/**
 * @param {{label: string, placeholder: string}} words
 * @param {string[]} items
 * @param {(item: string) => Promise<unknown>} add
 * @param {(item: string) => Promise<unknown>} remove
 */
function editableList({ label, placeholder }, items, add, remove) {
  const chips = items.slice(-MAX_CHIPS).map((item) =>
    h(
      "li",
      {},
      item,
      iconButton("close", `Remove ${item}`, () => remove(item)),
    ),
  );
  const rest = items.length - chips.length;
  return h(
    "div",
    { class: "stack tight", role: "group", "aria-label": label },
    h("p", {}, label),
    shortForm({ label, placeholder, action: "Add" }, add),
    chips.length > 0 && h("ul", { class: "chips" }, ...chips),
    rest > 0 && h("small", {}, `And ${rest.toLocaleString()} more in the settings file.`),
  );
}

/** @param {string} pattern @param {() => Promise<void>} refresh */
async function exclude(pattern, refresh) {
  const { stored } = await ask("exclude", { pattern });
  await refresh();
  // The form is gone by now, so a failure must surface as a toast: this is not awaited.
  if (stored)
    forget({ pattern }, `the ${count(stored, "visit")} already stored for ${pattern}`, "Keep them");
}

async function exportAll() {
  const { path, visits } = await ask("export", { all: true });
  toast(`Saved ${count(visits, "visit")} to \`${path}\`.`);
}
