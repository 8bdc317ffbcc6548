/** Joining a team, and choosing what it may see. */

/** @import { Replies, Team } from "../common/protocol.js" */
import { ask } from "../common/ask.js";
import { button, emptyNote, problemNote } from "../common/controls.js";
import { h } from "../common/dom.js";
import { monogram } from "../common/page-rows.js";
import { count, titleOf } from "../common/words.js";
import { confirmed, live, panel, shortForm } from "./parts.js";

/** @typedef {() => Promise<void>} Refresh */

export function teamView() {
  const { element } = live(async (refresh) => {
    const team = await ask("team");
    return team.joined ? membership(team, refresh) : [joining(team, refresh)];
  });
  return [element];
}

/** @param {Team} team @param {Refresh} refresh */
function joining({ waiting, problem }, refresh) {
  const hub = h("input", {
    type: "url",
    autocomplete: "off",
    placeholder: "https://hub.example.org",
  });
  const words = { label: "Invitation", placeholder: "Paste your invitation", action: "Join" };
  return panel(
    "Join a team",
    "Joining sends none of your history. Whoever runs the hub makes an invitation with `trodden hub invite`.",
    waiting > 0 &&
      h(
        "p",
        {},
        "The hub that you left will be told to erase your pages as soon as it can be reached.",
      ),
    problem && problemNote(problem),
    shortForm(words, (invitation) =>
      ask("team_join", { invitation, hub: hub.value.trim() || undefined }).then(refresh),
    ),
    h(
      "details",
      {},
      h("summary", {}, "My invitation does not name its hub"),
      h("label", { class: "line" }, "Hub address", hub),
    ),
  );
}

/** @param {Team} team @param {Refresh} refresh */
function membership({ hub, sites, waiting, problem }, refresh) {
  /** @param {string} site */
  async function unshare(site) {
    const note = h("p", {}, "All that you sent from this site is erased on the hub.");
    if (await confirmed({ title: `Stop sharing ${site}?`, action: "Stop sharing" }, note)) {
      await ask("team_unshare", { site }).then(refresh);
    }
  }
  async function leave() {
    const note = h("p", {}, "All that you sent is erased on the hub. Your own history stays.");
    if (await confirmed({ title: "Leave the team?", action: "Leave" }, note)) {
      await ask("team_leave").then(refresh);
    }
  }
  const rows = sites.map((site) =>
    h(
      "li",
      { class: "shared" },
      monogram(site),
      h("b", {}, site),
      button("Stop sharing", () => unshare(site)),
    ),
  );
  const words = { label: "Site to share", placeholder: "docs.example.org", action: "Preview" };
  const state = waiting
    ? `${count(waiting, "change")} waiting to be sent`
    : "Nothing is waiting to be sent";
  return [
    panel(
      "Shared sites",
      "The hub’s operator can see your visits to these sites. Colleagues are offered a page only once three members have read it, and never learn who.",
      rows.length
        ? h("ul", { class: "rows" }, ...rows)
        : emptyNote("You share nothing yet. Name a site to see what would be sent."),
      shortForm(words, async (site) => share(await ask("team_preview", { site })).then(refresh)),
    ),
    panel(
      "Hub",
      null,
      problem && problemNote(problem),
      h(
        "div",
        { class: "spread" },
        h("p", {}, hub, h("br"), h("small", {}, state)),
        button("Leave the team", leave, "danger"),
      ),
    ),
  ];
}

/** Nothing is sent until the user has seen it. @param {Replies["team_preview"]} preview */
async function share({ site, visits, bookmarks, pages }) {
  const past = h("input", { type: "checkbox" });
  const rows = pages.map((page) => {
    const facts = [
      page.url,
      page.visits > 0 && count(page.visits, "visit"),
      page.bookmarked && "bookmarked",
    ];
    return h(
      "li",
      {},
      h("bdi", {}, titleOf(page)),
      h("br"),
      h("small", {}, facts.filter(Boolean).join(" · ")),
    );
  });
  const agreed = await confirmed(
    { title: `Share ${site}?`, action: "Share", look: "primary" },
    h(
      "p",
      {},
      "From now on, the address, title and time of each page that you open there go to the hub.",
    ),
    rows.length > 0 &&
      h(
        "label",
        { class: "line" },
        past,
        `Also send ${count(visits, "past visit")} and ${count(bookmarks, "bookmark")}:`,
      ),
    rows.length > 0 &&
      h("ul", { class: "preview rows", tabindex: 0, "aria-label": "Past pages" }, ...rows),
  );
  if (agreed) await ask("team_share", { site, past: past.checked });
}
