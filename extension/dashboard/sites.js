/** The sites whose logs were imported, and their reports. */

/** @import { Progress, Site } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { emptyNote } from "../common/controls.js";
import { h } from "../common/dom.js";
import { pageRow } from "../common/page-rows.js";
import { count, day, shortAddress } from "../common/words.js";
import { jobButton, panel, toast } from "./parts.js";

export async function sitesView() {
  const { sites } = await ask("sites");
  /** @param {string} text @param {string} [command] */
  const step = (text, command) => h("li", {}, h("p", {}, text), command && h("code", {}, command));
  return [
    panel(
      "Your sites",
      null,
      sites.length
        ? h("ul", { class: "sites" }, ...sites.map(siteRow))
        : emptyNote("No logs have been imported yet. The steps below take a minute."),
    ),
    panel(
      "Add a site",
      null,
      h(
        "ol",
        { class: "recipe" },
        step(
          "Import its access logs, in a terminal.",
          "trodden site import https://example.org access.log",
        ),
        step(
          "Optionally crawl it, so that the report covers unused links too.",
          "trodden site crawl https://example.org",
        ),
        step("Open the site and switch on the Link Analyzer. It now shows your visitors’ clicks."),
      ),
    ),
  ];
}

/** @param {Site} site */
function siteRow({ url, views, pages, links, since, until }) {
  const name = shortAddress(url);
  const period = since && until ? ` · ${day(since)} to ${day(until)}` : "";
  const detail = `${count(views, "view")} · ${count(pages, "page")} · ${count(links, "link")}${period}`;

  /** The report is a page with scripts of its own, so it is opened as a file. @param {(progress: Progress) => void} onProgress */
  async function saveReport(onProgress) {
    const { html } = await ask("site_report", { site: url }, onProgress);
    const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    h("a", { href, download: `trodden-${name.replace(/[^\w.]+/g, "-")}.html` }).click();
    toast("The report is ready. Open it from your browser’s downloads.");
  }
  const actions = [jobButton("Save report", saveReport, "plain")];
  return pageRow({ url, title: name, site: name }, { detail, actions });
}
