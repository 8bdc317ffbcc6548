/** Finding a page's links, and where on the screen they are. */

/** @import { Box } from "../common/messages.js" */

/** @type {typeof import("./frame.js")} */
const { isOurs } = await import(chrome.runtime.getURL("content/frame.js"));

/**
 * Every link, including those inside web components.
 * @param {Document | ShadowRoot} [root]
 * @param {HTMLAnchorElement[]} [found]
 */
export function findAnchors(root = document, found = []) {
  for (const element of root.querySelectorAll("*")) {
    if (element instanceof HTMLAnchorElement && element.hasAttribute("href")) found.push(element);
    const shadow = element.localName.includes("-") ? shadowOf(element) : element.shadowRoot;
    if (shadow) findAnchors(shadow, found);
  }
  return found;
}

/** @param {Element} element @returns {ShadowRoot | null} its shadow root, even a closed one */
function shadowOf(element) {
  if ("openOrClosedShadowRoot" in element) {
    return /** @type {ShadowRoot | null} */ (element.openOrClosedShadowRoot);
  }
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
}

/** @param {HTMLAnchorElement} anchor */
export function nameOf(anchor) {
  const text = anchor.textContent.trim() || anchor.ariaLabel || anchor.querySelector("img")?.alt;
  return (text ?? "").slice(0, 200).replace(/\s+/g, " ").slice(0, 80);
}

/** @param {HTMLAnchorElement} anchor @returns {Box[]} a box for each line that is on screen */
export function boxesOf(anchor) {
  if (!anchor.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
  let rectangles = byLine(anchor.getClientRects());
  // An inline link around a picture is only as tall as a line of text.
  const picture = anchor.querySelector("img, svg, video")?.getBoundingClientRect();
  if (picture && rectangles.every(({ height }) => height < picture.height)) {
    rectangles = [picture, ...rectangles.filter(({ width }) => width > picture.width + 1)];
  }
  const { href } = anchor;
  const [right, bottom] = [innerWidth, innerHeight];
  return rectangles
    .filter((r) => r.width > 1 && r.height > 1)
    .filter((r) => r.right > 0 && r.bottom > 0 && r.left < right && r.top < bottom)
    .map(({ x, y, width, height }) => ({ href, x, y, width, height }));
}

/** Markup inside a link can split one line into several rectangles. @param {DOMRectList} pieces */
function byLine(pieces) {
  /** @type {DOMRect[]} */
  const lines = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    const middle = piece.top + piece.height / 2;
    if (!last || middle < last.top || middle > last.bottom) {
      lines.push(piece);
      continue;
    }
    const [x, y] = [Math.min(last.left, piece.left), Math.min(last.top, piece.top)];
    const [right, bottom] = [
      Math.max(last.right, piece.right),
      Math.max(last.bottom, piece.bottom),
    ];
    lines[lines.length - 1] = new DOMRect(x, y, right - x, bottom - y);
  }
  return lines;
}

/**
 * Whether something else, such as a sticky header or an open menu, lies over a link.
 * @param {HTMLAnchorElement} anchor @param {Box} box
 */
export function isCovered(anchor, { x, y, width, height }) {
  const root = /** @type {Document | ShadowRoot} */ (anchor.getRootNode());
  const hit = root.elementFromPoint?.(
    (Math.max(x, 0) + Math.min(x + width, innerWidth)) / 2,
    (Math.max(y, 0) + Math.min(y + height, innerHeight)) / 2,
  );
  // A component's link may take its text from the component's own children.
  const slotted = root instanceof ShadowRoot && root.host.contains(hit);
  return !anchor.contains(hit) && !slotted && !isOurs(hit);
}
