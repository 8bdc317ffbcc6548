/** The popup's switches. */

/** @import { Status } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { button, toggle } from "../common/controls.js";
import { h } from "../common/dom.js";
import { count, timeOfDay } from "../common/words.js";

const HOUR = 3600;

/** @typedef {(change: () => Promise<unknown>) => void} Apply makes a change, then redraws */

/** @param {number | undefined} tabId @param {boolean} analyzing @param {Apply} apply */
export async function analyzerSwitch(tabId, analyzing, apply) {
  const shortcut = (await chrome.commands.getAll()).find(
    ({ name }) => name === "analyzer",
  )?.shortcut;
  const note = `Marks the links that get used${shortcut ? ` · ${shortcut}` : ""}`;
  return toggle("Link Analyzer", note, analyzing, (on) =>
    apply(() => ask("toggle_analyzer", { tabId, on })),
  );
}

/** @param {boolean} paused @param {Apply} apply */
export function pauseSwitch(paused, apply) {
  return toggle("Pause recording", null, paused, (on) => apply(() => ask("pause", { paused: on })));
}

/** @param {Status} status @param {Apply} apply */
export function snoozeSwitch({ snoozed_until, cards }, apply) {
  if (cards === "off") return null;
  const until = snoozed_until && snoozed_until > Date.now() / 1000 ? snoozed_until : 0;
  return toggle(
    "No cards for an hour",
    until > 0 && `Until ${timeOfDay(until)}`,
    until > 0,
    (on) => {
      const change = { snoozed_until: on ? Math.round(Date.now() / 1000) + HOUR : 0 };
      apply(() => ask("settings", { change }));
    },
  );
}

/** @type {number} visits that were stored before this site was excluded, just now */
let stored = 0;

/** @param {string} url @param {Status} status @param {Apply} apply */
export function siteSwitches(url, { site, suggested, recorded }, apply) {
  if (!site) return [];

  /** @param {"never_suggest" | "exclude"} list @param {"suggested" | "recorded"} effect */
  async function allow(list, effect) {
    stored = 0;
    const { settings } = await ask("settings");
    const rest = settings[list].filter((other) => other !== site);
    await ask("settings", { change: { [list]: rest } });
    if (!(await ask("status", { url }))[effect]) {
      throw new Error("A wider rule covers this page. Remove it under Privacy in the dashboard.");
    }
  }

  /** @param {boolean} never */
  async function mute(never) {
    await (never ? ask("dismiss", { url, scope: "site" }) : allow("never_suggest", "suggested"));
  }

  /** @param {boolean} never */
  async function exclude(never) {
    if (never) ({ stored } = await ask("exclude", { pattern: site }));
    else await allow("exclude", "recorded");
  }

  async function erase() {
    await ask("forget", { site });
    stored = 0;
  }

  return [
    toggle("Never suggest this site", null, !suggested, (on) => apply(() => mute(on))),
    toggle("Never record this site", null, !recorded, (on) => apply(() => exclude(on))),
    stored > 0 &&
      h(
        "div",
        { class: "spread offer", role: "status" },
        h("small", {}, `Still stored: ${count(stored, "visit")}`),
        button("Erase them", () => apply(erase), "danger"),
      ),
  ];
}
