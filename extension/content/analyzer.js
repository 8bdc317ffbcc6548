/** The Link Analyzer's side in the page: it says which links there are and where, and no more. */

/** @import { PanelSize } from "../common/messages.js" */

/** @type {typeof import("./anchors.js")} */
const { findAnchors, nameOf } = await import(chrome.runtime.getURL("content/anchors.js"));
/** @type {typeof import("./frame.js")} */
const { openSession, raiseOthersAbove, showFrame } = await import(
  chrome.runtime.getURL("content/frame.js")
);
/** @type {typeof import("./layout.js")} */
const { LayoutWatcher } = await import(chrome.runtime.getURL("content/layout.js"));

const MAX_LINKS = 50_000;
const MAX_CHARACTERS = 8_000_000;
const MAX_URL_LENGTH = 8192;
/** Looking again also finds links in late shadow roots, which no observer would report. */
const RESCAN_MS = 500;
/** Both frames load on one thread, and the marks should come first. */
const LEGEND_DELAY_MS = 150;

/**
 * The page can measure the legend, so its size follows the user's clicks and never the verdicts.
 * @type {Record<PanelSize, [string, string]>}
 */
const PANEL_SIZES = {
  small: ["224px", "66px"],
  normal: ["324px", "304px"],
  large: ["min(420px, 100vw)", "min(560px, 100vh)"],
};

/** @type {ReturnType<typeof openSession> | undefined} */
let session;

/** @param {boolean} on @param {() => string} currentPage */
export function switchAnalyzer(on, currentPage) {
  if (!on) return session?.end();
  if (session && !session.signal.aborted) return;
  session = openSession("links");
  const { port, signal } = session;

  const everywhere = "inset: 0; width: 100%; height: 100%; pointer-events: none";
  const marks = showFrame("marks", "Trodden’s link marks", everywhere, signal);
  marks.tabIndex = -1;
  raiseOthersAbove(marks);
  const watcher = new LayoutWatcher(marks, (layout) => port.postMessage(layout), signal);
  let sent = "";
  const scan = () => {
    const anchors = findAnchors();
    const kept = withinLimits(anchors);
    const url = currentPage();
    const listing = `${url} ${kept.map(({ href }) => href).join(" ")}`;
    if (listing !== sent) {
      const links = kept.map(({ anchor, href }) => ({ href, text: nameOf(anchor) }));
      port.postMessage({ type: "links", url, links, omitted: anchors.length - kept.length });
    }
    sent = listing;
    watcher.watch(kept.map(({ anchor }) => anchor));
  };
  scan();
  const timer = setInterval(() => document.hidden || scan(), RESCAN_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  const later = setTimeout(() => showLegend(port, signal), LEGEND_DELAY_MS);
  signal.addEventListener("abort", () => clearTimeout(later));
}

/** @param {chrome.runtime.Port} port @param {AbortSignal} signal */
function showLegend(port, signal) {
  const legend = showFrame("legend", "Trodden’s Link Analyzer", "left: 0; bottom: 0", signal);
  const resize = (/** @type {PanelSize} */ size) => {
    [legend.style.width, legend.style.height] = PANEL_SIZES[size];
  };
  resize("normal");
  port.onMessage.addListener(resize);
}

/** @param {HTMLAnchorElement[]} anchors */
function withinLimits(anchors) {
  const kept = [];
  let characters = 0;
  for (const anchor of anchors.slice(0, MAX_LINKS)) {
    const { href } = anchor;
    if (href.length > MAX_URL_LENGTH) continue;
    characters += href.length;
    if (characters > MAX_CHARACTERS) break;
    kept.push({ anchor, href });
  }
  return kept;
}
