"""History databases with the tables and conventions of each browser family."""

import sqlite3

NEW_YEAR = 1767225600  # 2026-01-01T00:00Z


class _History:
    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript("PRAGMA synchronous = OFF;" + self.SCHEMA)
        self.pages = {}
        self.visits = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def insert(self, table, **row):
        marks = ", ".join("?" * len(row))
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})"
        return self.db.execute(statement, list(row.values())).lastrowid

    def page(self, table, url, **details):
        if url not in self.pages:
            self.pages[url] = self.insert(table, url=url, **details)
        return self.pages[url]

    def next_visit(self):
        """An id unlike any page's, and a time a minute after the last."""
        self.visits += 1
        return 1000 + self.visits, NEW_YEAR + 60 * (self.visits - 1)


class ChromiumHistory(_History):
    FILE = "History"
    SCHEMA = """
        CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title, hidden DEFAULT 0);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, url INTEGER, visit_time INTEGER,
            from_visit INTEGER, opener_visit INTEGER, external_referrer_url TEXT,
            transition INTEGER, visit_duration INTEGER DEFAULT 0)"""
    LINK, TYPED, RELOAD, FRAME = 0x3000_0000, 0x3200_0001, 0x3000_0008, 0x3000_0004
    BACK = 0x3100_0000
    REDIRECTING, REDIRECTED = 0x1000_0000, 0xA000_0000 - 2**32  # stored as signed 32 bits

    def visit(self, url, source=0, how=LINK, title="A page", hidden=0, **columns):
        visit, time = self.next_visit()
        row = {"visit_time": (time + 11_644_473_600) * 10**6, "from_visit": source, **columns}
        page = self.page("urls", url, title=title, hidden=hidden)
        return self.insert("visits", id=visit, url=page, transition=how, **row)


class FirefoxHistory(_History):
    FILE = "places.sqlite"
    SCHEMA = """
        CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title, hidden, frecency);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, from_visit INTEGER,
            place_id INTEGER, visit_date INTEGER, visit_type INTEGER);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, fk INTEGER, title, dateAdded)"""
    LINK, TYPED, RELOAD, FRAME = 1, 2, 9, 8
    REDIRECTING, REDIRECTED = 1, 6

    def visit(self, url, source=0, how=LINK, title="A page", frecency=100, **columns):
        visit, time = self.next_visit()
        row = {"visit_date": time * 10**6, "from_visit": source, **columns}
        page = self.page("moz_places", url, title=title, hidden=0, frecency=frecency)
        return self.insert("moz_historyvisits", id=visit, place_id=page, visit_type=how, **row)


class SafariHistory(_History):
    FILE = "History.db"
    SCHEMA = """
        CREATE TABLE history_items (id INTEGER PRIMARY KEY, url);
        CREATE TABLE history_visits (id INTEGER PRIMARY KEY, history_item INTEGER, visit_time REAL,
            title, load_successful DEFAULT 1, redirect_destination INTEGER)"""

    def visit(self, url, title="A page", **columns):
        visit, time = self.next_visit()
        row = {"history_item": self.page("history_items", url), "title": title, **columns}
        return self.insert("history_visits", id=visit, visit_time=time - 978_307_200, **row)
