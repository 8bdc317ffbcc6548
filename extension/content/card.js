/** When the card's frame is on the page. What it says never passes through here. */

/** @type {typeof import("./frame.js")} */
const { focused, openSession, showFrame } = await import(chrome.runtime.getURL("content/frame.js"));

// The size is fixed, since the page can measure it.
const PLACEMENT =
  "right: 4px; bottom: 4px; width: min(396px, 100vw - 8px); height: min(304px, 100vh - 8px)";

/** @type {(() => void) | undefined} */
let closeShown;

/** @param {() => boolean} isCurrent whether the tab still shows the page that the card is for */
export function showCard(isCurrent) {
  if (document.hidden) {
    document.addEventListener("visibilitychange", () => showCard(isCurrent), { once: true });
    return;
  }
  if (!isCurrent() || document.fullscreenElement || isTyping()) return;

  closeShown?.();
  const { port, signal, end } = openSession("card");
  closeShown = end;
  showFrame("card", "Trodden’s suggestions", PLACEMENT, signal);

  const options = { signal, capture: true };
  const onKey = (/** @type {KeyboardEvent} */ { key, isTrusted }) => {
    if (key === "Escape" && isTrusted) port.postMessage("dismissed");
  };
  addEventListener("keydown", onKey, options);
  for (const type of ["input", "fullscreenchange", "beforeprint"]) {
    addEventListener(type, end, options);
  }
  navigation.addEventListener("currententrychange", () => isCurrent() || end(), { signal });
}

/** A field that merely took the focus on loading does not count. */
function isTyping() {
  const field = focused();
  if (!field?.matches(":read-write") || !navigator.userActivation.hasBeenActive) return false;
  return Boolean("value" in field ? field.value : field.textContent);
}
