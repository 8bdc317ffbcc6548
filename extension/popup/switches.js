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

  /** @param {boolean} never */
  async function mute(never) {
    if (never) return ask("dismiss", { url, scope: "site" });
    const { settings } = await ask("settings");
    const never_suggest = settings.never_suggest.filter((other) => other !== site);
    await ask("settings", { change: { never_suggest } });
    if (!(await ask("status", { url })).suggested) throw widerRule();
  }

  /** @param {boolean} never */
  async function exclude(never) {
    const reply = await ask("exclude", { pattern: site, remove: !never });
    stored = never ? reply.stored : 0;
    if (!never && !(await ask("status", { url })).recorded) throw widerRule();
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

const widerRule = () =>
  new Error("A wider rule covers this page. You can remove it under Privacy in the dashboard.");
