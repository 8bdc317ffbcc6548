/**
 * The only script that runs on every page. It reports page views and the links that are taken, and
 * loads the card or the Link Analyzer when told to. Browsers cannot load it as a module.
 *
 * The other files here are served under an address that pages cannot guess, or any page could tell
 * that Trodden is installed. Chromium refuses relative imports there, so each import names it anew.
 */

/** @import { Arrival, Departure, FromPage, ToPage } from "../common/messages.js" */

(() => {
  // On installing, a tab can get this script both from the manifest and from the background.
  const scope = /** @type {{troddenAlive?: () => boolean}} */ (globalThis);
  if (scope.troddenAlive?.()) return;
  const { runtime } = chrome;
  const alive = () => Boolean(runtime?.id);
  scope.troddenAlive = alive;

  /** A single-page app changes its title a moment after its address. */
  const ROUTE_SETTLES_MS = 300;
  const TITLE_SETTLES_MS = 3000;
  /** A page that moves on by itself this soon was not read. */
  const REDIRECT_MS = 6000;

  const load = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType("navigation")[0]
  );
  let failed = (load?.responseStatus ?? 0) >= 400;
  let page = "";
  let title = "";
  let arrived = 0;
  let touched = false;
  let timer = 0;
  /** @type {Omit<Arrival, "url" | "title"> | null} */
  let unreported = null;

  /** @param {FromPage} report */
  function send(report) {
    // After an update the old script lingers, cut off from the extension.
    if (alive()) runtime.sendMessage(report).catch(() => {});
  }

  /** @param {Arrival["how"]} how */
  function arrive(how, { scripted = false, started = Date.now(), referrer = "" } = {}) {
    report();
    page = pageAt(location.href);
    arrived = Date.now();
    touched = false;
    how = failed ? "failed" : how;
    unreported = { type: "arrival", how, scripted, referrer, started, time: arrived };
  }

  /** A view is reported once its title is likely to be known, or as the page is left. */
  function report() {
    if (unreported) {
      title = document.title;
      send({ ...unreported, url: page, title });
      unreported = null;
      clearTimeout(timer);
      timer = setTimeout(reportTitle, TITLE_SETTLES_MS);
    }
  }

  function reportTitle() {
    if (unreported || document.title === title) return;
    title = document.title;
    send({ type: "title", url: page, title });
  }

  /** @param {string} to @param {Departure["how"]} how */
  function depart(to, how) {
    if (Date.now() - arrived < TITLE_SETTLES_MS) reportTitle();
    report();
    if (!failed) send({ type: "departure", from: page, to: pageAt(to), how, time: Date.now() });
  }

  /** A plain fragment names a place on a page; a route such as `#/inbox` names a page. */
  const pageAt = (/** @type {string} */ url) => url.replace(/#(?![/!]).*/, "");
  const pathOf = (/** @type {string} */ url) => url.replace(/\?[^#]*/, "");
  const isRedirect = () => !touched && Date.now() - arrived < REDIRECT_MS;

  /** @param {NavigateEvent} event */
  function onNavigate({ destination, navigationType, userInitiated, downloadRequest, isTrusted }) {
    if (!isTrusted || downloadRequest !== null || pageAt(destination.url) === page) return;
    if (navigationType === "traverse") return report();
    const redirect = !userInitiated && isRedirect();
    const tidying = navigationType === "replace" && destination.sameDocument;
    // A pushed route keeps its page in the tab's history, so that page was no mere hop.
    const pushed = navigationType === "push" && destination.sameDocument;
    if (!tidying) depart(destination.url, redirect && !pushed ? "redirect" : "link");
  }

  /** @param {NavigationCurrentEntryChangeEvent} event */
  function onRoute({ navigationType, isTrusted }) {
    if (!isTrusted || pageAt(location.href) === page) return;
    if (navigationType === "replace") {
      // Apps replace the address to tidy it or to keep a scroll position. Only a prompt change of
      // path is a new page.
      if (unreported && !touched) page = pageAt(location.href);
      if (unreported || !isRedirect() || pathOf(page) === pathOf(pageAt(location.href))) return;
      depart(location.href, "redirect");
    }
    const back = navigationType === "traverse";
    failed = false;
    arrive(back ? "back" : "route", { scripted: !touched || !navigator.userActivation.isActive });
    clearTimeout(timer);
    timer = setTimeout(report, ROUTE_SETTLES_MS);
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!event.isTrusted || !anchor?.href) return;
    const modified = event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || anchor.target) depart(anchor.href, "new-tab");
  }

  /** @param {ToPage} message */
  async function obey(message) {
    if (!(document.documentElement instanceof HTMLElement)) return;
    if (message.type === "analyzer") {
      /** @type {typeof import("./analyzer.js")} */
      const analyzer = await import(runtime.getURL("content/analyzer.js"));
      analyzer.switchAnalyzer(message.on, () => page);
    } else if (message.url === page) {
      /** @type {typeof import("./card.js")} */
      const card = await import(runtime.getURL("content/card.js"));
      card.showCard(() => message.url === page);
    }
  }

  function start(wasPresent = false) {
    /** @type {Record<string, Arrival["how"]>} */
    const ways = { reload: "reload", back_forward: "back" };
    const how = wasPresent ? "present" : (ways[load?.type ?? ""] ?? "load");
    const shown = /** @type {{activationStart?: number}} */ (load)?.activationStart ?? 0;
    arrive(how, { started: Date.now() - performance.now() + shown, referrer: document.referrer });
    if (document.readyState !== "loading") report();
    document.addEventListener("DOMContentLoaded", report);
    addEventListener("pagehide", report);
    addEventListener("pageshow", ({ persisted, isTrusted }) => {
      if (!persisted || !isTrusted) return;
      arrive("back");
      report();
    });

    const quietly = { capture: true, passive: true };
    const onTouch = (/** @type {Event} */ { isTrusted }) => {
      touched ||= isTrusted;
    };
    for (const type of ["pointerdown", "keydown", "click"])
      addEventListener(type, onTouch, quietly);
    for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) {
      addEventListener(type, onClick, quietly);
    }
    navigation.addEventListener("navigate", onNavigate);
    navigation.addEventListener("currententrychange", onRoute);
    runtime.onMessage.addListener((message) => void obey(message));
  }

  if ("prerendering" in document && document.prerendering) {
    document.addEventListener("prerenderingchange", () => start(), { once: true });
  } else {
    start(document.readyState !== "loading" && document.contentType === "text/html");
  }
})();
