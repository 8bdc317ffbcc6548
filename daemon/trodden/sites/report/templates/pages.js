// The report's searchable table. Only the chosen page's rows exist, so size costs nothing.

const PAGES_SHOWN = 100;
const ROWS_SHOWN = 20;
const CELLS_A_LINK = 6;
/** @type {Record<string, string>} */
const REVIEWS = { agree: "you agree", disagree: "you disagree", core: "core part" };

/** @typedef {{name: string, title: string, views: number, cells: number[], words: string}} Page */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/**
 * @type {{
 *   addresses: string[],
 *   verdicts: [color: string | null, label: string, frame: boolean, review: string][],
 *   pages: [address: number, title: string, views: number, cells: number[]][],
 * }}
 */
const { addresses, verdicts, pages: packed } = JSON.parse(byId("data").textContent);
const pages = packed.map(([address, title, views, cells]) => {
  const name = readable(addresses[address]);
  return { name, title, views, cells, words: `${name} ${title}`.toLowerCase() };
});
let chosen = pages[0];

/** @param {string} address */
function readable(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** @param {string} tag @param {object} properties @param {...(Node | string)} children */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {Page} page @param {number} start */
function linkRow(page, start) {
  const [target, verdict, clicks, earlierViews, pr, nr] = page.cells.slice(
    start,
    start + CELLS_A_LINK,
  );
  const [color, label, frame, review] = verdicts[verdict];
  const href = byId("data").dataset.site + addresses[target];
  const notes = [frame && "frame", REVIEWS[review]].filter(Boolean).join(", ");
  const figures = [
    ...[clicks, page.views - earlierViews].map((number) => number.toLocaleString("en")),
    ...[pr, nr].map((percent) => (percent ? (percent / 100).toFixed(2) : "")),
  ];
  const link = { href, className: "page", rel: "noreferrer", dir: "auto" };
  return element(
    "tr",
    {},
    element("td", {}, element("a", link, readable(addresses[target]))),
    element(
      "td",
      {},
      element("span", { className: `mark ${color ?? "none"}` }, label),
      element("small", {}, notes),
    ),
    ...figures.map((figure) => element("td", { className: "number" }, figure)),
  );
}

/** @param {number} limit */
function showLinks(limit) {
  const total = chosen.cells.length / CELLS_A_LINK;
  const facts = [chosen.title, count(chosen.views, "view"), count(total, "known link")];
  byId("chosen").textContent = chosen.name;
  byId("chosen-facts").textContent = facts.filter(Boolean).join(" · ");
  const rows = { length: Math.min(total, limit) };
  byId("links").replaceChildren(...Array.from(rows, (_, n) => linkRow(chosen, n * CELLS_A_LINK)));
  byId("links").parentElement?.toggleAttribute("hidden", total === 0);
  byId("more").hidden = total <= limit;
  byId("more").textContent = `Show all ${count(total, "link")}`;
}

/** @param {Page} page */
function pageButton(page) {
  const button = element(
    "button",
    { type: "button", title: page.title, ariaPressed: page === chosen },
    element("span", { dir: "auto" }, page.name),
    element("small", {}, page.views.toLocaleString("en")),
  );
  button.addEventListener("click", () => {
    chosen = page;
    for (const other of byId("matches").querySelectorAll("button")) {
      other.ariaPressed = String(other === button);
    }
    showLinks(ROWS_SHOWN);
  });
  return element("li", {}, button);
}

function search() {
  const { value } = /** @type {HTMLInputElement} */ (byId("search"));
  const words = value.toLowerCase().split(/\s+/);
  const matches = pages.filter((page) => words.every((word) => page.words.includes(word)));
  chosen = matches[0] ?? chosen;
  byId("matches").replaceChildren(...matches.slice(0, PAGES_SHOWN).map(pageButton));
  const shown = matches.length > PAGES_SHOWN ? `The ${PAGES_SHOWN} most viewed of ` : "";
  byId("match-count").textContent = shown + count(matches.length, "page");
  showLinks(ROWS_SHOWN);
}

if (chosen) {
  byId("search").addEventListener("input", search);
  byId("more").addEventListener("click", () => showLinks(Infinity));
  search();
} else {
  byId("pages").hidden = true;
}
