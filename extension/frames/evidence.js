/** A verdict's evidence, in words. */

/** @import { JudgedLink } from "../common/messages.js" */
import { capitalized, count } from "../common/words.js";

const SITE_WIDE = { green: "followed", amber: "overlooked", red: "left alone" };

/** @param {JudgedLink} link */
export const verdictOf = ({ label }) => capitalized(label ?? "not evaluated");

/** @param {JudgedLink} link @returns {string[]} */
export function evidenceFor(link) {
  const { clicks, views, pr, nr, copies, frame_clicks, frame_color } = link;
  const lines = [];
  if (views) lines.push(`${count(clicks ?? 0, "click")} in ${count(views, "view")} of this page`);
  if (copies && copies > 1 && clicks) lines.push(`Shared by ${copies} links to the same page`);
  if (link.frame) {
    const overall = frame_color ? `, ${SITE_WIDE[frame_color]} overall` : "";
    lines.push(`On most pages: ${count(frame_clicks ?? 0, "click")} site-wide${overall}`);
  }
  if (typeof pr === "number") lines.push(`Read together: ${pr.toFixed(2)} out of 1 (PR)`);
  if (typeof nr === "number") lines.push(`Read apart: ${nr.toFixed(2)} out of 1 (NR)`);
  if (link.review === "core") lines.push("You marked it as a core part of the site");
  return lines;
}
