/** Follows the links that are on screen through scrolling, resizing, menus and animations. */

/** @import { Box, Layout } from "../common/messages.js" */

/** @type {typeof import("./anchors.js")} */
const { boxesOf, isCovered } = await import(chrome.runtime.getURL("content/anchors.js"));

/** Transitions announce their start but not each step, so measuring goes on for a while. */
const FOLLOW_MS = 350;
/** Hit tests are slow on large pages. Those that do not fit in a frame wait for the next. */
const HIT_TEST_BUDGET_MS = 5;
const MOVEMENTS = ["scroll", "wheel", "resize", "click", "keydown", "transitionrun", "toggle"];

export class LayoutWatcher {
  /** @type {Set<HTMLAnchorElement>} */
  #watched = new Set();
  /** @type {Set<HTMLAnchorElement>} */
  #near = new Set();
  /** @type {WeakSet<HTMLAnchorElement>} */
  #covered = new WeakSet();
  /** @type {WeakSet<HTMLAnchorElement>} */
  #tested = new WeakSet();
  /** @type {{anchor: HTMLAnchorElement, y: number} | null} */
  #pointedAt = null;
  #followUntil = 0;
  #request = 0;
  #sent = "";

  #observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        this.#near[isIntersecting ? "add" : "delete"](/** @type {HTMLAnchorElement} */ (target));
      }
      this.#schedule();
    },
    { rootMargin: "25%" },
  );

  /**
   * @param {Element} frame where the marks are drawn
   * @param {(layout: Layout) => void} onLayout
   * @param {AbortSignal} signal
   */
  constructor(frame, onLayout, signal) {
    this.frame = frame;
    this.onLayout = onLayout;
    const options = { signal, capture: true, passive: true };
    for (const type of MOVEMENTS) addEventListener(type, () => this.#remeasure(FOLLOW_MS), options);
    for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
      addEventListener(type, (event) => this.#point(event), options);
    }
    signal.addEventListener("abort", () => {
      this.#observer.disconnect();
      cancelAnimationFrame(this.#request);
    });
  }

  /** @param {HTMLAnchorElement[]} anchors all that the page has now */
  watch(anchors) {
    const current = new Set(anchors);
    for (const anchor of this.#watched) {
      if (current.has(anchor)) continue;
      this.#observer.unobserve(anchor);
      this.#near.delete(anchor);
    }
    for (const anchor of current) if (!this.#watched.has(anchor)) this.#observer.observe(anchor);
    this.#watched = current;
    this.#remeasure(0);
  }

  /** @param {Event} event */
  #point(event) {
    const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const y = event instanceof PointerEvent ? event.clientY : 0;
    this.#pointedAt = anchor && !event.type.endsWith("out") ? { anchor, y } : null;
    this.#remeasure(0);
  }

  /** @param {number} duration */
  #remeasure(duration) {
    this.#followUntil = Math.max(this.#followUntil, performance.now() + duration);
    this.#tested = new WeakSet();
    this.#schedule();
  }

  #schedule() {
    this.#request ||= requestAnimationFrame(() => this.#measure());
  }

  #measure() {
    this.#request = 0;
    const shown = [...this.#near]
      .map((anchor) => ({ anchor, boxes: boxesOf(anchor) }))
      .filter(({ boxes }) => boxes.length)
      .sort((a, b) => a.boxes[0].y - b.boxes[0].y);
    if (!this.#testCover(shown) || performance.now() < this.#followUntil) this.#schedule();

    const { x, y, width } = this.frame.getBoundingClientRect();
    /** @type {Layout} */
    const layout = {
      type: "layout",
      frame: { x, y, width },
      boxes: shown.flatMap(({ anchor, boxes }) => (this.#covered.has(anchor) ? [] : boxes)),
      active: this.#activeBox(),
    };
    const text = JSON.stringify(layout);
    if (text !== this.#sent) this.onLayout(layout);
    this.#sent = text;
  }

  /**
   * Top first, since that is where links slide under sticky headers.
   * @param {{anchor: HTMLAnchorElement, boxes: Box[]}[]} shown
   * @returns whether all were tested
   */
  #testCover(shown) {
    const deadline = performance.now() + HIT_TEST_BUDGET_MS;
    for (const { anchor, boxes } of shown) {
      if (this.#tested.has(anchor)) continue;
      if (performance.now() > deadline) return false;
      this.#tested.add(anchor);
      this.#covered[boxes.every((box) => isCovered(anchor, box)) ? "add" : "delete"](anchor);
    }
    return true;
  }

  #activeBox() {
    if (!this.#pointedAt) return null;
    const { anchor, y } = this.#pointedAt;
    const boxes = boxesOf(anchor);
    return boxes.find((box) => y <= box.y + box.height) ?? boxes[0] ?? null;
  }
}
