import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.access_logs import SITE, Owner, crowd
from support.website import Website, links
from trodden.errors import TroddenError
from trodden.sites.links.learning import crawl_links, read_links
from trodden.sites.links.sitemaps import read_sitemap


@pytest.fixture
def website():
    with Website() as served:
        served.page("/robots.txt", status=404)
        served.page("/sitemap.xml", status=404)
        yield served


def crawled(website, **options):
    crawl_links(website.url(), **options)
    return set(Owner(None, website.url()).links())


def serve(website, path, content, content_type="text/plain"):
    website.responses[path] = (200, {"Content-Type": content_type}, content)


def sitemap(kind, *urls):
    entries = "".join(f"<{kind}><loc> {url} </loc></{kind}>" for url in urls)
    return f'<all xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</all>'.encode()


def test_a_crawl_obeys_robots_txt_and_opens_nothing_that_acts(website):
    serve(website, "/robots.txt", b"User-agent: *\nDisallow: /private\n")
    website.page("/", links("/a", "/private/x", "/logout", "/terms.pdf", "#top", "mailto:a@b.test"))
    assert crawled(website) == {("/", "/a"), ("/", "/private/x"), ("/", "/logout")}
    assert set(website.requested) == {"/robots.txt", "/", "/a", "/sitemap.xml"}


def test_a_crawl_never_leaves_the_site(website):
    with Website() as other:
        serve(website, "/robots.txt", f"Sitemap: {other.url('/sitemap.xml')}".encode())
        website.page("/", links("/away", other.url("/a")))
        website.redirect("/away", other.url("/b"))
        assert crawled(website) == {("/", "/away")}
        assert other.requested == []


def test_sitemaps_base_and_canonical_addresses_are_used(website):
    serve(website, "/sitemap.xml", sitemap("sitemap", website.url("/more.xml.gz"), "/sitemap.xml"))
    serve(website, "/more.xml.gz", gzip.compress(sitemap("url", website.url("/orphan"))))
    website.page("/orphan", '<base href="/docs/">' + links("guide", "/print"))
    website.page("/print", '<link rel="canonical" href="/article">' + links("/next"))
    website.page("/docs/guide", '<link rel="canonical" href="/">' + links("/next"))
    assert crawled(website) == {
        ("/orphan", "/docs/guide"),
        ("/orphan", "/print"),
        ("/article", "/next"),
        ("/docs/guide", "/next"),
    }


def test_a_redirect_that_the_crawl_finds_carries_clicks_to_the_link(website, tmp_path):
    website.page("/", links("/old"))
    website.redirect("/old", "/new")
    owner = Owner(tmp_path, website.url())
    owner.imports([text.replace(f"{SITE}/", website.url()) for text in crowd((4, "/ /new"))])
    crawled(website)
    assert owner.clicks() == {("/", "/old"): 4}


def test_a_page_is_read_in_the_encoding_that_it_or_its_server_names(website):
    serve(website, "/", '<a href="/é">'.encode("latin-1"), "text/html; charset=latin-1")
    serve(website, "/%C3%A9", '<meta charset="koi8-r"><a href="/ж">'.encode("koi8-r"), "text/html")
    assert crawled(website) == {("/", "/%C3%A9"), ("/%C3%A9", "/%D0%B6")}


def test_traps_end_by_themselves(website):
    website.page("/", links("/calendar", "/loop", "/deep/"))
    website.page("/calendar", links(*(f"?day={n}" for n in range(300))))
    website.redirect("/loop", "/back")
    website.redirect("/back", "/loop")
    for depth in range(1, 20):
        website.page("/deep" * depth + "/", links("deep/"))
    learned = crawl_links(website.url())
    assert len(website.requested) < 215
    assert "without end: 101" in learned.warnings[0]


def test_a_crawl_stops_at_its_limit_and_says_so(website):
    website.page("/", links(*(f"/{n}" for n in range(50))))
    learned = crawl_links(website.url(), max_pages=5)
    assert (learned.pages, learned.warnings) == (5, ["Stopped at 5 addresses: see --max-pages."])


def test_a_second_crawl_drops_removed_links_but_not_those_of_a_failing_page(website):
    website.page("/", links("/a", "/b"))
    website.page("/a", links("/b"))
    crawled(website)
    website.page("/", links("/a"))
    website.page("/a", status=503, headers={"Retry-After": "0"})
    assert crawled(website) == {("/", "/a"), ("/a", "/b")}
    assert website.requested.count("/a") == 4


def test_a_site_that_cannot_be_crawled_says_why(website):
    serve(website, "/robots.txt", b"User-agent: TroddenBot\nDisallow: /\n")
    with pytest.raises(TroddenError, match=r"robots\.txt forbids"):
        crawl_links(website.url())
    website.page("/robots.txt", status=500)
    with pytest.raises(TroddenError, match="do not crawl now"):
        crawl_links(website.url())
    with Website() as closed:
        pass
    with pytest.raises(TroddenError, match="cannot be reached"):
        crawl_links(closed.url())


@given(st.integers(0, 140), st.binary(max_size=5), st.booleans())
def test_a_damaged_sitemap_lists_what_it_can_or_nothing(place, noise, packed):
    whole = b'<?xml version="1.0" encoding="utf-8"?>' + sitemap("url", "/a")
    whole = gzip.compress(whole, mtime=0) if packed else whole
    assert len(read_sitemap(whole[:place] + noise + whole[place + 1 :]).pages) <= 1


def test_a_sitemap_that_blows_up_lists_nothing():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    laughs = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><url><loc>&e9;</loc></url></a>'
    assert read_sitemap(laughs.encode()).pages == []
    assert read_sitemap(gzip.compress(b" " * 2**26 + sitemap("url", "/a"), 1)).pages == []


def test_a_folder_is_read_as_it_would_be_served(owner):
    (docs := owner.folder / "site" / "my docs").mkdir(parents=True)
    (docs.parent / "index.html").write_text(links("my docs/", "my docs/a.html#x"))
    (docs / "index.html").write_text(links("../index.html"))
    (page := docs / "a.html").write_text(links("."))
    read_links(f"{SITE}/v2", docs.parent)
    assert set(owner.links()) == {
        ("/v2/", "/v2/my%20docs/"),
        ("/v2/", "/v2/my%20docs/a.html"),
        ("/v2/my%20docs/", "/v2/index.html"),
        ("/v2/my%20docs/a.html", "/v2/my%20docs/"),
    }
    page.unlink()
    read_links(f"{SITE}/v2", docs.parent)
    assert len(owner.links()) == 3


@pytest.mark.parametrize(
    "table",
    [
        "/\t/a,b\n/a,b\t/c\n",
        '\ufeffFrom,To\r\n/,"/a,b"\r\n\r\n"/a,b", /c\r\n,\r\n',
        "Links of March\n\nsource;target\n/;/a,b\n/a,b;/c",
        f"Type|Destination|Source\nlink|{SITE}/a,b|{SITE}\nlink|c|/a,b\nlink|https://x.test/|/\n",
        "/   /a,b\n/a,b /c\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(owner, table):
    read_links(SITE, owner.write([table], "links.csv"))
    assert set(owner.links()) == {("/", "/a,b"), ("/a,b", "/c")}


def test_a_page_s_links_are_replaced_under_both_of_its_names(owner):
    read_links(SITE, owner.write(["/,/a", "/index.html,/b"], "old.csv"))
    read_links(SITE, owner.write(["/,/c"], "new.csv"))
    assert set(owner.links()) == {("/", "/c")}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"/\t/a\n/b\n", "line 2: '/b' is not two addresses"),
        (b"home\tabout\n", "no link on"),
        (b"https://other.test/\t/a\n", "no link on"),
        ("/\t/a\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(owner, table, message):
    (path := owner.folder / "links.tsv").write_bytes(table)
    with pytest.raises(TroddenError, match=message):
        read_links(SITE, path)
