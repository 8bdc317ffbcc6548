/** The clear sheet over the page, on which marks and the evidence for one link are drawn. */

/** @import { Box, FromAnalyzer, JudgedLink, Layout } from "../common/messages.js" */
import { byId, fill, h } from "../common/dom.js";
import { evidenceFor, verdictOf } from "./evidence.js";
import { freshPen, paintMark, swatch } from "./paint.js";

const GAP = 8;

const canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));
const evidence = byId("evidence");

/** @type {Map<string, JudgedLink>} */
let verdicts = new Map();
/** @type {Layout | undefined} */
let layout;
/** @type {string | null} the link that is pointed at in the legend's list */
let spotlight = null;
/** @type {JudgedLink | undefined} */
let explained;

function draw() {
  const pen = freshPen(canvas, innerWidth, innerHeight);
  if (!layout) return;
  // A page's own CSS `zoom` scales this frame's pixels against the page's.
  const { frame } = layout;
  const scale = innerWidth / frame.width;
  const placed = (/** @type {Box} */ { x, y, width, height }) =>
    new DOMRect((x - frame.x) * scale, (y - frame.y) * scale, width * scale, height * scale);

  for (const box of layout.boxes) {
    const link = verdicts.get(box.href);
    if (!link?.color || (spotlight && box.href !== spotlight)) continue;
    paintMark(pen, placed(box), link.color, Boolean(link.strong || spotlight));
  }

  // For the profiler and the benchmark. A page cannot see another origin's timings.
  if (verdicts.size && layout.boxes.length && !performance.getEntriesByName("drawn").length) {
    performance.mark("drawn");
  }

  const link = layout.active ? verdicts.get(layout.active.href) : undefined;
  evidence.hidden = !link;
  if (link && layout.active) explain(link, placed(layout.active));
}

/** @param {JudgedLink} link @param {DOMRect} box */
function explain(link, box) {
  if (link !== explained) {
    const heading = h("strong", {}, link.color && swatch(link.color), verdictOf(link));
    fill(evidence, heading, ...evidenceFor(link).map((line) => h("small", {}, line)));
  }
  explained = link;
  const { offsetWidth: width, offsetHeight: height } = evidence;
  const fitsBelow = box.bottom + height + 2 * GAP < innerHeight;
  evidence.style.left = `${Math.max(GAP, Math.min(box.left, innerWidth - width - GAP))}px`;
  evidence.style.top = `${Math.max(GAP, fitsBelow ? box.bottom + GAP : box.top - height - GAP)}px`;
}

const port = chrome.runtime.connect({ name: "marks" });
port.onMessage.addListener((/** @type {FromAnalyzer} */ message) => {
  if (message.type === "layout") layout = message;
  else if (message.type === "spotlight") spotlight = message.href;
  else {
    const links = message.type === "analysis" ? message.links : [];
    verdicts = new Map(links.map((link) => [link.href, link]));
  }
  draw();
});
addEventListener("resize", draw);
