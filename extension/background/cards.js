/** The card's contents go straight to its own frame; the page's process learns only that it shows. */

/** @import { FromCard } from "../common/messages.js" */
/** @import { Replies, Suggestion } from "../common/protocol.js" */
import { openPage } from "../common/open-pages.js";
import { askHost } from "./host.js";
import { post } from "./outbox.js";
import { tellPage } from "./tabs.js";

const MAX_ROWS = 5;
const FRAME_STARTS_MS = 6000;

/** @typedef {{page: string, rows: Suggestion[], frame?: chrome.runtime.Port, holder?: chrome.runtime.Port}} Card */

/** @type {Map<number, Card>} */
const cards = new Map();

/** @param {number} tabId @param {string} page @param {Replies["visit"]} reply */
export async function offerCard(tabId, page, { suggestions, confident, shared }) {
  const own = confident ? suggestions.filter(({ card }) => card) : [];
  /** @type {Card} */
  const card = { page, rows: own };
  cards.set(tabId, card);
  if (own.length) tellPage(tabId, { type: "card", url: page });
  if (!shared) return;

  // A slow or absent hub delays nothing, and the popup reports its trouble.
  const team = await askHost("team_suggest", { url: page }).catch(() => null);
  if (!team?.confident || cards.get(tabId) !== card) return;
  const here = new URL(page).host.replace(/^www\./, "");
  const fresh = team.suggestions.filter(({ site }) => site === here);
  if (!fresh.length) return;
  const rows = [...own.slice(0, MAX_ROWS - 1), ...fresh.map((row) => ({ ...row, fromTeam: true }))];
  card.rows = rows.slice(0, MAX_ROWS);
  if (own.length) card.frame?.postMessage(card.rows);
  else tellPage(tabId, { type: "card", url: page });
}

/** @param {number} [tabId] every tab's, by default */
export function dropCards(tabId) {
  for (const [id, card] of cards) {
    if (tabId !== undefined && id !== tabId) continue;
    card.holder?.disconnect();
    cards.delete(id);
  }
}

/**
 * The content script shows the frame for as long as this port is open.
 * @param {chrome.runtime.Port} port @param {number} tabId
 */
export function serveCardHolder(port, tabId) {
  const card = cards.get(tabId);
  if (!card?.rows.length) return port.disconnect();
  card.holder = port;
  port.onMessage.addListener(() => close(card, "card"));
  // A sandboxed page keeps the frame's script from running, and an empty frame swallows clicks.
  setTimeout(() => card.frame || close(card), FRAME_STARTS_MS);
}

/** @param {chrome.runtime.Port} port @param {number} tabId */
export function serveCardFrame(port, tabId) {
  const card = cards.get(tabId);
  if (!card) return port.disconnect();
  card.frame = port;
  port.onDisconnect.addListener(() => {
    card.frame = undefined;
  });
  port.onMessage.addListener((/** @type {FromCard} */ message) => {
    if (message.type === "close") return close(card, message.scope);
    if (!card.rows.some(({ url }) => url === message.url)) return;
    if (message.type === "open") openPage(message.url, message.newTab ? undefined : tabId);
    else post("dismiss", { url: message.url, scope: "page", from: card.page });
  });
  port.postMessage(card.rows);
}

/** @param {Card} card @param {string} [scope] what the user turned down, if anything */
function close(card, scope) {
  if (scope && card.rows.length) post("dismiss", { url: card.page, scope });
  card.rows = [];
  card.holder?.disconnect();
}
