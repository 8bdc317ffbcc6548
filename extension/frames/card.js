/** The card: a few pages in a corner, for a few seconds. */

/** @import { FromCard } from "../common/messages.js" */
/** @import { Suggestion } from "../common/protocol.js" */
import { button, iconButton } from "../common/controls.js";
import { byId, fill } from "../common/dom.js";
import { suggestionRow } from "../common/page-rows.js";
import { titleOf } from "../common/words.js";

const SHOWN_MS = 12_000;
const FADE_MS = 400;
const REST_MS = 200;

const card = byId("card");
const port = chrome.runtime.connect({ name: "card" });
const tell = (/** @type {FromCard} */ message) => port.postMessage(message);
let timer = 0;

/** @param {Suggestion[]} suggestions */
function show(suggestions) {
  if (!suggestions.length) return tell({ type: "close" });
  const rows = suggestions.map((suggestion) =>
    suggestionRow(
      suggestion,
      (url, newTab) => tell({ type: "open", url, newTab }),
      iconButton("block", `Not this page: ${titleOf(suggestion)}`, () => {
        tell({ type: "reject", url: suggestion.url });
        show(suggestions.filter((other) => other !== suggestion));
      }),
    ),
  );
  card.hidden = false;
  fill(byId("rows"), ...rows);
  fadeLater();
}

function fadeLater() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (card.matches(":hover") || document.hasFocus()) return fadeLater();
    card.classList.add("fading");
    setTimeout(() => tell({ type: "close" }), FADE_MS);
  }, SHOWN_MS);
}

const dismiss = () => tell({ type: "close", scope: "card" });

fill(
  byId("actions"),
  button("Not on this site", () => tell({ type: "close", scope: "cards_on_site" }), "quiet"),
  iconButton("close", "Close", dismiss),
);
port.onMessage.addListener(show);
addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());

// The clear part of the frame lies over the page, and cannot let clicks through without giving away
// its size. A pointer that presses or rests there is after the page, so the card makes way.
let resting = 0;
const makeWay = () => tell({ type: "close" });
addEventListener("pointerdown", ({ target }) => target === document.body && makeWay());
addEventListener("pointerout", () => clearTimeout(resting));
addEventListener("pointermove", ({ target, movementX, movementY }) => {
  if (target !== document.body || !(movementX || movementY)) return;
  clearTimeout(resting);
  resting = setTimeout(makeWay, REST_MS);
});
