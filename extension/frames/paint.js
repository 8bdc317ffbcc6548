/** How a verdict is drawn. Line and emblem differ as well as color, and suit light and dark pages. */

/** @import { Color } from "../common/protocol.js" */

/** @type {Record<Color, {ink: string, dash: number[], emblem: Path2D, sign: Path2D}>} */
const STYLES = {
  green: {
    ink: "#16994e",
    dash: [],
    emblem: new Path2D("M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0"),
    sign: new Path2D("M-2.5 0l1.8 1.9 3.2-3.7"),
  },
  amber: {
    ink: "#d98600",
    dash: [6, 3],
    emblem: new Path2D("M0-6.5 6.5 0 0 6.5-6.5 0Z"),
    sign: new Path2D("M0-2.8v2.8M0 2.4v.1"),
  },
  red: {
    ink: "#e0383b",
    dash: [2, 2.5],
    emblem: new Path2D("M-4.8-4.8h9.6v9.6h-9.6Z"),
    sign: new Path2D("M-2-2l4 4M2-2l-4 4"),
  },
};

/** Text shows through a tint; a picture or a whole tile should keep its colors. */
const LARGE_AREA = 20_000;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number, width: number, height: number}} box
 * @param {Color} color
 * @param {boolean} strong
 */
export function paintMark(pen, { x, y, width, height }, color, strong) {
  const { ink, dash, emblem, sign } = STYLES[color];
  pen.save();
  pen.fillStyle = pen.strokeStyle = ink;
  pen.beginPath();
  pen.roundRect(Math.round(x) - 2, Math.round(y), Math.round(width) + 4, Math.round(height), 4);
  pen.globalAlpha = (strong ? 0.2 : 0.11) / (width * height > LARGE_AREA ? 2 : 1);
  pen.fill();
  pen.globalAlpha = 1;
  pen.lineWidth = strong ? 2 : 1.25;
  pen.setLineDash(dash);
  pen.stroke();

  pen.translate(Math.round(x + width) + 4, Math.max(Math.round(y), 6));
  pen.setLineDash([]);
  pen.fill(emblem);
  pen.strokeStyle = "#ffffff";
  pen.lineWidth = 1.4;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke(sign);
  pen.restore();
}

/**
 * Clear a canvas and size it for this screen.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function freshPen(canvas, width, height) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** A small mark for a legend. @param {Color} color */
export function swatch(color) {
  const canvas = document.createElement("canvas");
  canvas.style.cssText = "flex: none; width: 32px; height: 22px";
  paintMark(freshPen(canvas, 32, 22), { x: 3, y: 7, width: 18, height: 12 }, color, false);
  return canvas;
}
