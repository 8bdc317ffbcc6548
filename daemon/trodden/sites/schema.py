"""A site's file. Addresses are paths from the site's root, such as `/docs/?page=2`."""

from trodden.storage.database import Schema

_PRIMARY = """
CREATE TABLE site (
    url TEXT NOT NULL,
    key TEXT NOT NULL,  -- secret: client addresses are hashed under it
    settings TEXT NOT NULL
);
CREATE TABLE addresses (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE agents (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

-- Packed as in logs/requests.py: a row for each request would take ten times as long to write.
CREATE TABLE request_blocks (
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    requests BLOB NOT NULL
);
CREATE TABLE asset_clients (hashes BLOB NOT NULL);

-- What a crawl, a folder, a table or the open page showed at an address.
CREATE TABLE listings (
    address INTEGER PRIMARY KEY,
    first_listed INTEGER,  -- null until its links are known
    status INTEGER NOT NULL DEFAULT 200,
    moved_to INTEGER,
    title TEXT NOT NULL DEFAULT '',
    words TEXT NOT NULL DEFAULT ''
);
CREATE TABLE links (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    first_seen INTEGER NOT NULL,  -- 0 for a page's first links, which count from the start
    PRIMARY KEY (source, target)
) WITHOUT ROWID;

CREATE TABLE reviews (
    source TEXT NOT NULL,  -- empty for an answer that holds on every page
    target TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
"""

DERIVED = """
CREATE TABLE summary (json TEXT NOT NULL);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    home INTEGER NOT NULL,  -- the page to which this address leads; the rest is 0 unless itself
    views INTEGER NOT NULL,
    sessions INTEGER NOT NULL,
    clicks_in INTEGER NOT NULL,
    fair_clicks_in REAL NOT NULL,
    linked_from INTEGER NOT NULL,
    listed_clicks_in INTEGER NOT NULL,
    listed_views_in INTEGER NOT NULL
);
CREATE INDEX pages_by_home ON pages (home);
CREATE TABLE records (
    page INTEGER NOT NULL,
    kind TEXT NOT NULL,
    packed BLOB NOT NULL,  -- as in analysis/records.py
    UNIQUE (page, kind)
);
CREATE TABLE dead_ends (source INTEGER NOT NULL, target INTEGER NOT NULL, clicks INTEGER NOT NULL);
"""

SCHEMA = Schema((_PRIMARY + DERIVED,))
