/**
 * Which page led to which. The page that is left says where it sends its reader, and the page that
 * appears says when its navigation began; matching the two needs no access to browser history.
 */

/** @import { Arrival, Departure } from "../common/messages.js" */

const REMEMBERED_MS = 2 * 60_000;
const MAX_DEPARTURES = 100;
/** A navigation that begins this soon after a departure is that departure, redirected. */
const SAME_MOMENT_MS = 1500;

/** @type {(Departure & {tabId: number})[]} */
let departures = [];

/** @param {Departure} departure @param {number} tabId */
export function noteDeparture(departure, tabId) {
  const recent = departures.filter(({ time }) => departure.time - time < REMEMBERED_MS);
  departures = [...recent, { ...departure, tabId }].slice(-MAX_DEPARTURES);
}

export function forgetDepartures() {
  departures = [];
}

/**
 * @param {Arrival} arrival
 * @param {{tabId: number, previous?: string | null, opener?: string | null}} context the pages
 *   last seen in this tab, if it is not new, and in the one that opened it
 * @returns {{kind: string, from?: string, link?: string} | null} null if this is no new page view
 */
export function approachTo(arrival, { tabId, previous, opener }) {
  const isNewTab = previous === undefined;
  const { how, url, referrer } = arrival;
  // A restored or duplicated tab starts with a reload or a step back, and keeps its old referrer.
  const restored = isNewTab && (how === "reload" || how === "back");
  if (restored || how === "failed" || how === "present") return null;
  if (how === "reload" || how === "back") {
    return url === previous ? null : { kind: how === "back" ? "back" : "direct" };
  }
  const departure = takeDeparture(arrival, tabId, previous);
  if (departure?.how === "redirect") return { kind: "redirect", from: departure.from };
  if (departure) {
    return {
      kind: "link",
      from: departure.from,
      link: departure.to === url ? undefined : departure.to,
    };
  }
  // `window.open` and links inside frames announce no departure.
  const candidate = isNewTab ? opener : previous;
  if (candidate && referrer && new URL(candidate).origin === URL.parse(referrer)?.origin) {
    return { kind: "link", from: candidate };
  }
  return { kind: "direct" };
}

/** @param {Arrival} arrival @param {number} tabId @param {string | null | undefined} previous */
function takeDeparture({ url, started }, tabId, previous) {
  const delay = (/** @type {Departure} */ { time }) => Math.abs(started - time);
  const possible = departures
    .filter((one) =>
      one.how === "new-tab" ? previous === undefined : one.tabId === tabId && one.from === previous,
    )
    // Choosing "open in new tab" from a menu takes a while, so there the address alone decides.
    .filter(
      (one) =>
        delay(one) < (one.how === "new-tab" && one.to === url ? REMEMBERED_MS : SAME_MOMENT_MS),
    )
    .sort((a, b) => delay(a) - delay(b));
  const found = possible.find(({ to }) => to === url) ?? possible[0];
  departures = departures.filter((one) => one !== found);
  return found;
}
