import json
import plistlib

import pytest

from support.browser_files import NEW_YEAR, ChromiumHistory, FirefoxHistory
from trodden.browsers import sources
from trodden.browsers.sources import open_source
from trodden.errors import TroddenError
from trodden.history.records import Bookmark

CAFE = Bookmark("https://example.org/?a=1&copy=2", NEW_YEAR, "Café & <bar>")
PLAIN = Bookmark("https://example.org/plain", 0, "Plain")

EXPORT = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<DL><p>
    <DT><H3>Food</H3>
    <DL><p>
        <DT><A HREF="{CAFE.url}" ADD_DATE="{NEW_YEAR}">Café &amp; &lt;bar&gt;</A>
        <DD>A note
    </DL><p>
    <DT><A HREF="{PLAIN.url}">Plain</A>
</DL><p>
"""
CHROMIUM_FILE = {
    "roots": {
        "bookmark_bar": {
            "children": [
                {
                    "children": [
                        {"url": CAFE.url, "name": CAFE.title, "date_added": "13411699200000000"}
                    ]
                }
            ]
        },
        "other": {"children": [{"url": PLAIN.url, "name": PLAIN.title, "date_added": "0"}]},
        "sync_transaction_version": "4",
    }
}


def bookmarks_in(path, content=None):
    if content is not None:
        path.write_bytes(content)
    with open_source(path) as source:
        return source.bookmarks()


@pytest.mark.parametrize(
    "content",
    [
        EXPORT.encode(),
        EXPORT.replace("\n", "\r\n").encode("utf-8-sig"),
        EXPORT.replace("UTF-8", "windows-1252").encode("cp1252"),
        EXPORT.replace("HREF", "href").replace("NETSCAPE", "netscape").encode(),
        EXPORT.replace(str(NEW_YEAR), f"{NEW_YEAR}000").encode(),
        EXPORT.replace(str(NEW_YEAR), f"{NEW_YEAR}000000").encode(),
        EXPORT.replace("<DL><p>", "<DT><H3>Deep</H3><DL><p>" * 50_000, 1).encode(),
        json.dumps(CHROMIUM_FILE).encode(),
        json.dumps(CHROMIUM_FILE, indent=3, ensure_ascii=False).encode("utf-8-sig"),
    ],
    ids=lambda content: str(len(content)),
)
def test_bookmark_files_read_the_same_however_they_were_saved(tmp_path, content):
    assert bookmarks_in(tmp_path / "saved", content) == [CAFE, PLAIN]


def test_a_chromium_profile_brings_its_bookmarks(tmp_path):
    with ChromiumHistory(tmp_path / "History"):
        (tmp_path / "Bookmarks").write_text(json.dumps(CHROMIUM_FILE))
        assert bookmarks_in(tmp_path) == [CAFE, PLAIN]


def test_a_firefox_bookmark_comes_once_whatever_its_tags(tmp_path):
    with FirefoxHistory(tmp_path / "places.sqlite") as history:
        place = history.page("moz_places", CAFE.url, title="The page's own title")
        history.insert("moz_bookmarks", fk=None, title="A folder", dateAdded=1)
        history.insert("moz_bookmarks", fk=place, title=CAFE.title, dateAdded=NEW_YEAR * 10**6)
        history.insert("moz_bookmarks", fk=place, title=None, dateAdded=(NEW_YEAR + 9) * 10**6)
        assert bookmarks_in(tmp_path) == [CAFE]


def test_safari_keeps_bookmarks_in_a_property_list(tmp_path):
    leaf = {"URLString": PLAIN.url, "URIDictionary": {"title": PLAIN.title}}
    content = plistlib.dumps({"Children": [{"Children": [leaf]}]}, fmt=plistlib.FMT_BINARY)
    assert bookmarks_in(tmp_path / "Bookmarks.plist", content) == [PLAIN]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(CHROMIUM_FILE).encode()[:-20],
        b'{"roots": []}',
        b'{"roots": {"other": ' + b'{"children": [' * 100_000,
        b"bplist00 cut short",
    ],
    ids=["cut short", "another shape", "endless nesting", "property list"],
)
def test_a_damaged_bookmark_file_is_named(tmp_path, content):
    with pytest.raises(TroddenError, match="saved is damaged"):
        bookmarks_in(tmp_path / "saved", content)


def test_a_bookmark_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "huge.html"
    with path.open("w") as file:
        file.write(EXPORT)
        file.truncate(sources.MAX_BOOKMARK_FILE_BYTES + 1)
    with pytest.raises(TroddenError, match="larger than 256 MB"):
        bookmarks_in(path)
