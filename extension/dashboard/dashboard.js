/** The dashboard's frame: the address's fragment picks a view. */

/** @import { Child } from "../common/dom.js" */
import { byId, fill, h } from "../common/dom.js";
import { historyView } from "./history.js";
import { learnedView } from "./learned.js";
import { live, toast } from "./parts.js";
import { privacyView } from "./privacy.js";
import { sitesView } from "./sites.js";
import { teamView } from "./team.js";
import { welcomeView } from "./welcome.js";

/** @type {Record<string, {name: string, heading?: string, lead: string, build: () => Child[] | Promise<Child[]>}>} */
const VIEWS = {
  welcome: {
    name: "Get started",
    heading: "Welcome to Trodden",
    lead: "It learns the paths you take, offers the pages you will want next, and shows which links you really use. Your history stays on this computer.",
    build: welcomeView,
  },
  learned: {
    name: "What was learned",
    lead: "The routines and paths in your own browsing.",
    build: learnedView,
  },
  history: {
    name: "History",
    lead: "Every page that Trodden holds, latest first.",
    build: historyView,
  },
  privacy: {
    name: "Privacy",
    lead: "Decide what is recorded, what is shown and what is kept. Private windows are never seen.",
    build: privacyView,
  },
  sites: {
    name: "Sites",
    lead: "If you run a site, its access logs show which links visitors use. No tag, and no change to the site.",
    build: sitesView,
  },
  team: {
    name: "Team",
    lead: "Get pages that colleagues found and you have not. Only the sites that you choose are shared.",
    build: teamView,
  },
};

function show() {
  const key = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "learned";
  const { name, heading = name, lead, build } = VIEWS[key];
  document.title = `${name} · Trodden`;
  const links = Object.entries(VIEWS).map(([other, view]) =>
    h("a", { href: `#${other}`, "aria-current": other === key ? "page" : undefined }, view.name),
  );
  fill(byId("views"), ...links);
  const title = h("h1", { tabindex: -1 }, heading);
  fill(byId("view"), title, h("p", { class: "lead" }, lead), live(build).element);
  scrollTo(0, 0);
  return title;
}

addEventListener("hashchange", () => show().focus({ preventScroll: true }));
// Whatever a click sets off, its failure is shown and not only logged.
addEventListener("unhandledrejection", ({ reason }) => toast(reason.message, "failure"));
show();
