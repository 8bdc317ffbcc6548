/** Trodden beside simpler methods, on the user's own history. */

/** @import { Replies } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { emptyNote } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { capitalized, count, percent } from "../common/words.js";
import { jobButton, panel } from "./parts.js";

const BASELINES =
  "Frecency is how Firefox ranks its address bar. Markov takes the usual next page. SurfLen takes the pages most often read together.";

export function evaluation() {
  const result = h("div", { class: "charts", "aria-live": "polite" });
  const replay = jobButton(
    "Replay my history",
    async (onProgress) => {
      fill(result, ...charts(await ask("evaluate", {}, onProgress)));
    },
    "plain",
  );
  return panel(
    "How good are the suggestions?",
    "Trodden can replay your history in order, and count how often the page you went back to was among its five suggestions.",
    result,
    replay,
  );
}

/** @param {Replies["evaluate"]} reply */
function charts({ returns, long_returns, rankers }) {
  if (!returns) return [emptyNote("There is nothing to score until you have come back to a page.")];
  const widest = Math.max(
    0.01,
    ...rankers.flatMap((one) => [one.hit_rate ?? 0, one.long_hit_rate ?? 0]),
  );

  /** @param {string} title @param {number} cases @param {"hit_rate" | "long_hit_rate"} measure */
  function chart(title, cases, measure) {
    const rows = rankers.map((ranker) => {
      const rate = ranker[measure] ?? 0;
      const bar = h("span", { class: "bar", style: `--share: ${rate / widest}` });
      const name = h("th", { scope: "row" }, capitalized(ranker.name));
      return h("tr", {}, name, h("td", {}, bar, percent(rate)));
    });
    const caption = h(
      "caption",
      {},
      h("b", {}, title),
      h("small", {}, ` · ${count(cases, "time")}`),
    );
    return cases > 0 && h("table", { class: "chart" }, caption, h("tbody", {}, ...rows));
  }
  return [
    chart("Any page you came back to", returns, "hit_rate"),
    chart("Pages not seen for a week", long_returns, "long_hit_rate"),
    h("small", {}, BASELINES),
  ];
}
