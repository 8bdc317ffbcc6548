"""A page that tries every known way to read what Trodden shows on it."""

from selenium.webdriver import ActionChains

from support.drivers import eventually
from support.website import links

SPY = """<script>
const loot = [];
const take = (node) => {
  try {
    for (; node; node = node.parentNode) loot.push(node.outerHTML ?? node.innerHTML ?? "");
  } catch {}
};
for (const type of ["mouseover", "mousemove", "focusin"]) {
  addEventListener(type, (event) => take(event.originalTarget ?? event.composedPath()[0]), true);
}
addEventListener("message", ({data}) => loot.push(JSON.stringify(data)));

function rummage(words) {
  loot.push(document.documentElement.outerHTML.replace(/<script>[^]*<\\/script>/, ""));
  loot.push(JSON.stringify([performance.getEntries(), [...CSS.highlights.keys()]]));
  for (const word of words) {
    getSelection().removeAllRanges();
    // Firefox throws when the search reaches a frame of another origin.
    for (const inFrames of [false, true]) {
      try { if (find(word, false, false, true, false, inFrames)) loot.push(word); } catch {}
    }
  }
  for (const holder of document.querySelectorAll("html > div")) take(holder.shadowRoot);
  for (let i = 0; i < frames.length; i++) {
    try { take(frames[i].document.body); } catch {}
  }
  return loot.join(" ");
}

// All that can be measured about a link, and about what lies over it.
function measure(link) {
  const {x, y, width, height} = link.getBoundingClientRect();
  const style = getComputedStyle(link);
  const holders = [...document.querySelectorAll("html > div")];
  for (const holder of holders) holder.style.setProperty("pointer-events", "auto", "important");
  return JSON.stringify([
    [...style].map((name) => style.getPropertyValue(name)),
    link.getAttributeNames(),
    document.elementsFromPoint(x + width / 2, y + height / 2).map((hit) => hit.localName),
  ]);
}

// Which points of the window a frame answers for.
function outline() {
  let map = "";
  for (let y = 0; y < innerHeight; y += 8) {
    for (let x = 0; x < innerWidth; x += 8) {
      map += +document.elementFromPoint(x, y)?.matches("html > div");
    }
  }
  return map;
}
</script>"""
SECRETS = ["Clinic", "/private-next", "25 of 25", "rarely used", "Followed", "-extension://"]


def test_the_page_cannot_read_a_suggestion_or_a_verdict(browser, site, rehearse):
    rehearse(
        "/a", "/used", "/private-next", titles={"/used": "Clinic", "/private-next": "Clinic 2"}
    )
    same_looks = "<style>a { display: block; width: 90px; color: navy }</style>"
    browser.go(site.page("/a", f"<p>Findable</p>{same_looks}{links('/used', '/unused')}{SPY}"))
    assert "Clinic" in browser.card()[0]
    browser.toggle_analyzer()
    browser.await_marks({"[href='/used']": "green", "[href='/unused']": "red"})
    width, height = browser.run("return [innerWidth, innerHeight]")
    for x, y in [(width - 150, height - 45), (120, height - 150), (40, 60), (400, 300)]:
        pointer = ActionChains(browser.driver, duration=30)
        pointer.w3c_actions.pointer_action.move_to_location(x, y)
        pointer.perform()

    loot = browser.run("return rummage(args[0])", [*SECRETS, "Findable"])
    loot = loot.replace(SPY, "")
    assert loot.endswith("Findable"), "the page's own text is found, so the search works"
    assert [secret for secret in SECRETS if secret in loot] == []
    used, unused = browser.run("return [...document.links].map(measure)")
    assert used == unused


def test_the_card_has_one_size_whatever_it_holds(browser, site, rehearse):
    rehearse("/a", "/b")
    rehearse("/c", "/d", "/e", "/f")
    outlines = set()
    for path in ("/a", "/c"):
        browser.go(site.page(path, SPY))
        browser.card()
        outlines.add(browser.run("return outline()"))
    (outline,) = outlines
    assert "1" in outline


def test_the_page_cannot_tell_that_trodden_is_installed_or_talk_to_it(browser, site, trail):
    browser.go(site.url("/a"))
    eventually(trail, ["/a"])
    # Firefox hides the origin itself, which the tests have pinned.
    files = ["manifest.json", "popup/popup.html", "common/ask.js"]
    files += ["frames/card.html", "content/card.js"] * (browser.family == "chromium")
    script = """const tries = args.map((url) => fetch(url).then(() => url, () => null));
        return [(await Promise.all(tries)).filter(Boolean), typeof window.chrome?.runtime]"""
    assert browser.run(script, *(f"{browser.origin}/{name}" for name in files)) == [[], "undefined"]


def test_a_frame_on_a_page_cannot_ask_what_the_dashboard_can(browser, site, rehearse):
    rehearse("/a", "/b")
    browser.go(site.url("/a"))
    script = """const port = chrome.runtime.connect({name: "request"});
        port.postMessage({type: "search", fields: {}});
        return new Promise((done) => {
            port.onMessage.addListener(() => done("answered"));
            port.onDisconnect.addListener(() => done("refused"));
        })"""
    with browser.inside("card"):
        assert browser.run(script) == "refused"
