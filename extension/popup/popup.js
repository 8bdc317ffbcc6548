/** The toolbar popup: suggestions for this tab, the switches, and the state of the connection. */

import { ask } from "../common/ask.js";
import { button, problemNote } from "../common/controls.js";
import { byId, fill, h } from "../common/dom.js";
import { isWebPage } from "../common/open-pages.js";
import { Problem } from "../common/problem.js";
import { accessNote } from "../common/web-access.js";
import { count } from "../common/words.js";
import { openDashboard, suggestionSections } from "./suggestions.js";
import { analyzerSwitch, pauseSwitch, siteSwitches, snoozeSwitch } from "./switches.js";

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const url = isWebPage(tab.url) ? tab.url : undefined;
let justStarted = false;

/** @param {() => Promise<unknown>} change */
async function apply(change) {
  await render(await change().then(() => undefined, Problem.from));
}

/** @param {Problem} [refusal] why the last change failed */
async function render(refusal) {
  const answer = await ask("status", { url }).catch(Problem.from);
  const { paused, waiting, obstacle, analyzing, pickUp } = await ask("browser_state", {
    tabId: tab.id,
  });
  const status = answer instanceof Problem ? undefined : answer;
  justStarted ||= pickUp;

  const trouble = answer instanceof Problem ? answer.message : obstacle;
  fill(
    byId("problem"),
    await accessNote(),
    trouble
      ? problemNote(
          trouble,
          button("Try again", () => render()),
        )
      : refusal && problemNote(refusal.message),
  );
  if (!status || !byId("suggestions").hasChildNodes()) {
    fill(byId("suggestions"), ...(status ? suggestionSections(tab, status, justStarted) : []));
  }
  fill(
    byId("controls"),
    url && status && (await analyzerSwitch(tab.id, analyzing, apply)),
    pauseSwitch(paused, apply),
    status && snoozeSwitch(status, apply),
    ...(url && status ? siteSwitches(url, status, apply) : []),
  );

  const state = paused ? "Paused" : status ? "Connected" : "Not connected";
  const facts = [
    state,
    status && count(status.visits, "visit"),
    waiting > 0 && `${count(waiting, "visit")} waiting`,
  ];
  fill(
    byId("state"),
    h(
      "small",
      { class: state === "Connected" ? "light on" : "light" },
      facts.filter(Boolean).join(" · "),
    ),
    status?.shared && h("span", { class: "tag" }, "Shared with your team"),
  );
}

fill(
  byId("actions"),
  button("Dashboard", () => openDashboard("learned"), "quiet"),
);
await render();
