/**
 * Everything Trodden shows on a page is inside a frame of the extension's own origin: a page can
 * read text and colors out of anything less, a closed shadow root included.
 */

/** @type {Map<Element, HTMLIFrameElement>} each frame on show, by the element that holds it */
const shown = new Map();

/** @param {Element | null} element */
export const isOurs = (element) => element !== null && shown.has(element);

/**
 * @param {string} name a page in frames/
 * @param {string} title for screen readers
 * @param {string} placement CSS declarations
 * @param {AbortSignal} signal removes the frame
 */
export function showFrame(name, title, placement, signal) {
  const holder = document.createElement("div");
  holder.style.cssText = "all: initial !important; display: contents !important";
  const frame = document.createElement("iframe");
  frame.title = title;
  // Without this, Chromium blocks the frame on pages that are isolated from other origins.
  frame.setAttribute("credentialless", "");
  // The top layer is above every z-index, and outside any transform or filter on the page.
  frame.popover = "manual";
  // A frame is transparent only while its color scheme is that of the document inside.
  frame.style.cssText = `all: initial; position: fixed; color-scheme: light dark; ${placement}`;
  holder.attachShadow({ mode: "closed" }).append(frame);
  document.documentElement.append(holder);
  frame.showPopover();
  // In Firefox a page could read `src`, which identifies this installation.
  frame.contentWindow?.location.replace(chrome.runtime.getURL(`frames/${name}.html`));
  shown.set(holder, frame);
  signal.addEventListener("abort", () => {
    shown.delete(holder);
    holder.remove();
  });
  return frame;
}

/** The top layer is ordered by showing. @param {HTMLIFrameElement} lowest */
export function raiseOthersAbove(lowest) {
  for (const frame of shown.values()) {
    if (frame === lowest || !frame.isConnected) continue;
    frame.togglePopover(false);
    frame.togglePopover(true);
  }
}

/**
 * A port and a signal that end together: when either side hangs up, or the page is left.
 * @param {string} name
 */
export function openSession(name) {
  const port = chrome.runtime.connect({ name });
  const ending = new AbortController();
  const { signal } = ending;
  const end = () => ending.abort();
  port.onDisconnect.addListener(end);
  signal.addEventListener("abort", () => port.disconnect());
  addEventListener("pagehide", end, { signal });
  return { port, signal, end };
}

/** @returns {Element | null} the focused element, even inside a web component */
export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
