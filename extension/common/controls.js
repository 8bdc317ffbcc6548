/** The few controls that every surface shares. */

/** @import { Child } from "./dom.js" */
import { h, svg } from "./dom.js";

const ICONS = {
  back: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3.5 8.5l3 3 6-7",
  shrink: "M4 8h8",
  grow: "M3.5 10 8 5.5l4.5 4.5",
  plus: "M8 3.5v9M3.5 8h9",
  block: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 11.8l7.6-7.6",
  erase: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  paths: "M2 8h3c3 0 2-4 5-4h4l-2-2M14 4l-2 2M5 8c3 0 2 4 5 4h4l-2-2M14 12l-2 2",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, path);
}

/** @param {string} label @param {() => unknown} onclick @param {string} [look] a class */
export function button(label, onclick, look = "plain") {
  return h("button", { type: "button", class: look, "data-key": label, onclick }, label);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { type: "button", class: "round", title: label, "aria-label": label };
  return h("button", { ...attributes, "data-key": label, onclick }, icon(name));
}

/** @param {string} label @param {Child} note @param {boolean} checked @param {(on: boolean) => unknown} change */
export function toggle(label, note, checked, change) {
  const input = h("input", { type: "checkbox", role: "switch", "data-key": label, checked });
  input.addEventListener("change", () => change(input.checked));
  return h("label", { class: "toggle" }, h("span", {}, label, note && h("small", {}, note)), input);
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} V
 * @param {string} name
 * @param {{value: V, label: string, title?: string, disabled?: boolean}[]} options
 * @param {V | null | undefined} chosen
 * @param {(value: V) => unknown} choose
 */
export function segments(name, options, chosen, choose) {
  const buttons = options.map(({ value, label, title, disabled }) => {
    const attributes = { type: "button", title, disabled, "aria-pressed": value === chosen };
    const onclick = () => choose(value);
    return h("button", { ...attributes, "data-key": `${name} ${value}`, onclick }, label);
  });
  return h("div", { class: "segments", role: "group", "aria-label": name }, ...buttons);
}

/** Text in which `backticks` mark a command. @param {string} text @returns {Child[]} */
export function withCommands(text) {
  return text.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

/** @param {string} message @param {Child[]} more */
export function problemNote(message, ...more) {
  return h(
    "div",
    { class: "problem", role: "alert" },
    h("p", {}, ...withCommands(message)),
    ...more,
  );
}

/** Says why there is nothing, and what to do. @param {string} text @param {Child[]} more */
export function emptyNote(text, ...more) {
  return h("div", { class: "empty" }, h("p", {}, ...withCommands(text)), ...more);
}
