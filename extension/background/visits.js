/** Turns what content scripts report into visits. This is all that a page can make the host hear. */

/** @import { Arrival, FromPage } from "../common/messages.js" */
import { isWebPage } from "../common/open-pages.js";
import { offerCard } from "./cards.js";
import { noteExclusions } from "./exclusions.js";
import { post } from "./outbox.js";
import { isPaused, notePaused } from "./pause.js";
import { changeTab, tabState, tellPage } from "./tabs.js";
import { approachTo, noteDeparture } from "./trail.js";

const MAX_URL_LENGTH = 8192;
const MAX_TITLE_LENGTH = 1200;
const MAX_UNPROMPTED_PER_MINUTE = 10;

/** Reports are taken one at a time, since each depends on those before. */
let turn = Promise.resolve();

/** @param {FromPage} report @param {chrome.runtime.MessageSender} sender */
export function receiveReport(report, { tab, origin, frameId }) {
  const page = report.type === "departure" ? report.from : report.url;
  if (tab?.id === undefined || tab.incognito || frameId !== 0) return;
  // A page served with the `sandbox` policy has no origin to compare with.
  if (!isWebPage(page) || (origin !== "null" && URL.parse(page)?.origin !== origin)) return;
  if (page.length > MAX_URL_LENGTH) return;
  const { id, openerTabId } = tab;
  turn = turn
    .then(async () => {
      if (report.type === "arrival") await arrive(report, id, openerTabId);
      else if (report.type === "title") await retitle(report, id);
      else if (report.to.length <= MAX_URL_LENGTH) noteDeparture(report, id);
    })
    .catch(reportError);
}

/** @param {Arrival} arrival @param {number} tabId @param {number | undefined} openerId */
async function arrive(arrival, tabId, openerId) {
  const { url, title, time, scripted } = arrival;
  const before = await changeTab(tabId, { page: arrival.how === "failed" ? null : url });
  if (before.analyzer) tellPage(tabId, { type: "analyzer", on: true });

  const opener = (await tabState(openerId)).page;
  const approach = approachTo(arrival, { tabId, previous: before.page, opener });
  if (!approach) return;
  if (scripted || approach.kind === "redirect") {
    const recent = (before.unprompted ?? []).filter((then) => Math.abs(time - then) < 60_000);
    if (recent.length >= MAX_UNPROMPTED_PER_MINUTE) return;
    await changeTab(tabId, { unprompted: [...recent, time] });
  }

  const visit = { url, title: title.slice(0, MAX_TITLE_LENGTH), time: time / 1000, tab: tabId };
  const fields = { ...visit, ...approach, uid: crypto.randomUUID() };
  // The host still hears of it during a pause, which may have been ended from the command line.
  post("visit", fields, { fleeting: await isPaused() }).then(async (reply) => {
    await Promise.all([notePaused(reply?.paused), noteExclusions(reply?.exclude)]);
    if (reply && !scripted) await offerCard(tabId, url, reply);
  });
}

/** @param {{url: string, title: string}} report @param {number} tabId */
async function retitle({ url, title }, tabId) {
  const { page, unprompted = [] } = await tabState(tabId);
  if (page !== url || unprompted.length >= MAX_UNPROMPTED_PER_MINUTE || (await isPaused())) return;
  post("title", { url, title: title.slice(0, MAX_TITLE_LENGTH) });
}
