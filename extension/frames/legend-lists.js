/** The legend's second level: the links of one color, or the links that the page lacks. */

/** @import { Analysis, JudgedLink, ToAnalyzer } from "../common/messages.js" */
/** @import { Answer, MissingLink } from "../common/protocol.js" */
import { segments } from "../common/controls.js";
import { h } from "../common/dom.js";
import { count, shortAddress, titleOf } from "../common/words.js";
import { evidenceFor, verdictOf } from "./evidence.js";

/** @type {{value: Answer, label: string, title: string}[]} */
const ANSWERS = [
  { value: "agree", label: "Agree", title: "This link can go" },
  { value: "disagree", label: "Disagree", title: "This link should stay" },
  { value: "core", label: "Core part", title: "It belongs to the fixed frame, on every page" },
];

/** @param {JudgedLink} link @param {Analysis} analysis @param {(message: ToAnalyzer) => void} tell */
export function linkEntry(link, analysis, tell) {
  const { href, text, color, review } = link;
  const name = text || shortAddress(href);
  const reviewable = analysis.source === "visitors" && (color === "red" || Boolean(review));
  const spotlight = () => tell({ type: "spotlight", href: color && href });
  const restore = () => tell({ type: "spotlight", href: null });
  return h(
    "li",
    {
      onpointerenter: spotlight,
      onfocusin: spotlight,
      onpointerleave: restore,
      onfocusout: restore,
    },
    h("strong", { title: href }, h("bdi", {}, name)),
    h("small", {}, [verdictOf(link), ...evidenceFor(link)].join(" · ")),
    reviewable &&
      segments(`Your review of ${name}`, ANSWERS, review, (answer) =>
        tell({ type: "review", link: href, answer: answer === review ? null : answer }),
      ),
  );
}

/** @param {MissingLink} link */
export function missingEntry(link) {
  return h(
    "li",
    {},
    h("strong", {}, h("bdi", {}, titleOf(link))),
    h("small", {}, shortAddress(link.url)),
    h(
      "small",
      {},
      `Would shorten ${count(Math.round(link.trips), "trip")}`,
      link.anchor && h("span", {}, " · could go on the words “", h("bdi", {}, link.anchor), "”"),
    ),
  );
}
