/** What the dashboard's views are built from. */

/** @import { Child } from "../common/dom.js" */
/** @import { Progress } from "../common/protocol.js" */
import { button, problemNote, withCommands } from "../common/controls.js";
import { byId, fill, h } from "../common/dom.js";
import { Problem } from "../common/problem.js";

const TOAST_MS = 7000;

/** @param {string} title @param {string | null} note @param {Child[]} children */
export function panel(title, note, ...children) {
  return h(
    "section",
    { class: "panel", "aria-label": title },
    h("div", {}, h("h2", {}, title), note && h("p", { class: "note" }, ...withCommands(note))),
    ...children,
  );
}

/**
 * A part of a view that is loaded from the host and can be loaded again. Only the latest load is
 * shown, and a failure is shown in its place.
 * @param {(refresh: () => Promise<void>) => Child[] | Promise<Child[]>} build
 */
export function live(build) {
  const element = h("div", { class: "stack" });
  let latest = 0;
  async function refresh() {
    const mine = ++latest;
    element.ariaBusy = "true";
    const children = await Promise.resolve(refresh)
      .then(build)
      .catch((error) => [problemNote(Problem.from(error).message, button("Try again", refresh))]);
    if (mine === latest) fill(element, ...children).ariaBusy = "false";
  }
  refresh();
  return { element, refresh };
}

/**
 * A button for a long job, which shows the job's progress.
 * @param {string} label
 * @param {(onProgress: (progress: Progress) => void) => Promise<unknown>} work
 */
export function jobButton(label, work, look = "primary") {
  const bar = h("progress", { hidden: true, "aria-label": label });
  const start = button(label, run, look);
  async function run() {
    start.disabled = true;
    bar.hidden = false;
    bar.removeAttribute("value");
    try {
      await work(({ done, total }) => total && Object.assign(bar, { max: total, value: done }));
    } finally {
      start.disabled = false;
      bar.hidden = true;
    }
  }
  return h("div", { class: "line" }, start, bar);
}

/**
 * One field and one button. A refusal is shown beneath, and the text stays to be corrected.
 * @param {{label: string, placeholder: string, action: string}} words
 * @param {(text: string) => Promise<unknown>} submit
 */
export function shortForm({ label, placeholder, action }, submit) {
  const input = h("input", {
    type: "text",
    required: true,
    spellcheck: "false",
    // The browser would otherwise keep what is typed here, even a site that is being forgotten.
    autocomplete: "off",
    placeholder,
    "aria-label": label,
    "data-key": label,
  });
  const send = h("button", { class: "plain" }, action);
  const refusal = h("div", { hidden: true });
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    const problem = await submit(input.value.trim()).then(() => undefined, Problem.from);
    send.disabled = false;
    fill(refusal, problem && problemNote(problem.message)).hidden = !problem;
    if (!problem) input.value = "";
  }
  return h(
    "form",
    { class: "stack tight", onsubmit },
    h("div", { class: "line" }, input, send),
    refusal,
  );
}

/**
 * @param {{title: string, action: string, cancel?: string, look?: string}} words
 * @param {Child[]} body
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, action, cancel = "Cancel", look = "danger" }, ...body) {
  const no = button(cancel, () => dialog.close());
  const yes = button(action, () => dialog.close("yes"), look);
  const choices = h("div", { class: "line end" }, no, yes);
  const content = h("div", { class: "stack" }, h("h2", {}, title), ...body, choices);
  const dialog = h("dialog", { class: "floating", "aria-label": title }, content);
  no.autofocus = true;
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** @param {string} message @param {"success" | "failure"} [outcome] */
export function toast(message, outcome = "success") {
  const note = h("p", { class: `floating ${outcome}` }, ...withCommands(message));
  fill(byId("toast"), note);
  setTimeout(() => note.remove(), outcome === "success" ? TOAST_MS : 3 * TOAST_MS);
}
