PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE dismissals (
            page INTEGER, shown_on INTEGER, at INTEGER, PRIMARY KEY (page, shown_on, at)
        ) WITHOUT ROWID;
INSERT INTO "dismissals" VALUES(3,1,1767225800000000);
CREATE TABLE forecasts (
            site INTEGER, at INTEGER, chance REAL NOT NULL, pages TEXT NOT NULL,
            PRIMARY KEY (site, at)
        ) WITHOUT ROWID;
CREATE TABLE forgotten (
            hash INTEGER, since INTEGER, until INTEGER, PRIMARY KEY (hash, since, until)
        ) WITHOUT ROWID;
INSERT INTO "forgotten" VALUES(-8622514131062876294,1798911752477232,1798911752477232);
CREATE TABLE links (
            page INTEGER, target INTEGER, first_seen INTEGER NOT NULL, PRIMARY KEY (page, target)
        ) WITHOUT ROWID;
INSERT INTO "links" VALUES(1,0,1767225700000000);
INSERT INTO "links" VALUES(1,2,0);
CREATE TABLE long_rules (page INTEGER PRIMARY KEY, tallies BLOB NOT NULL);
CREATE TABLE page_groups (sessions INTEGER NOT NULL, pages TEXT NOT NULL);
CREATE TABLE page_sessions (
            page INTEGER, session INTEGER, entered INTEGER NOT NULL, PRIMARY KEY (page, session)
        ) WITHOUT ROWID;
INSERT INTO "page_sessions" VALUES(1,1767225600000000,1);
INSERT INTO "page_sessions" VALUES(3,1767225600000000,0);
CREATE TABLE pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            url TEXT NOT NULL UNIQUE,
            site INTEGER NOT NULL,
            title TEXT NOT NULL DEFAULT '',
            bookmarked INTEGER,
            sessions INTEGER NOT NULL DEFAULT 0,
            last INTEGER,
            frecency REAL,
            habit BLOB
        );
INSERT INTO "pages" VALUES(1,'https://docs.example/',1,'Manual',1767225000000000,1,1767225600000000,681.8,X'0000803F0000803F000000000000803F00000000');
INSERT INTO "pages" VALUES(2,'https://docs.example/start',1,'',NULL,0,NULL,NULL,NULL);
INSERT INTO "pages" VALUES(3,'https://docs.example/start/',1,'Getting started',NULL,1,1767225630250000,681.8,X'0000803F0000803F000000000000000000000000');
CREATE TABLE sessions (
            start INTEGER PRIMARY KEY,
            end INTEGER NOT NULL,
            size INTEGER NOT NULL,
            trail BLOB NOT NULL
        );
INSERT INTO "sessions" VALUES(1767225600000000,1767225630250000,2,X'010000000100000000000000030000000100000001000000');
CREATE TABLE site_sessions (
            site INTEGER, session INTEGER, PRIMARY KEY (site, session)
        ) WITHOUT ROWID;
INSERT INTO "site_sessions" VALUES(1,1767225600000000);
CREATE TABLE sites (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE,
            sessions INTEGER NOT NULL DEFAULT 0,
            seen INTEGER NOT NULL DEFAULT 0,
            revisited INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "sites" VALUES(1,'docs.example',1,2,0);
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO "state" VALUES('changes',1);
INSERT INTO "state" VALUES('key',X'D6429A317B9B3AF444F92DAF615D14733592BA8DFF859F72B03AC46535F616DD');
INSERT INTO "state" VALUES('mined_at',1798911752393479);
INSERT INTO "state" VALUES('mined_changes',1);
CREATE TABLE title_words (word TEXT, page INTEGER, PRIMARY KEY (word, page)) WITHOUT ROWID;
INSERT INTO "title_words" VALUES('getting',3);
INSERT INTO "title_words" VALUES('manual',1);
INSERT INTO "title_words" VALUES('started',3);
CREATE TABLE visits (
            at INTEGER PRIMARY KEY,
            page INTEGER NOT NULL,
            parent INTEGER,
            link INTEGER,
            hop INTEGER NOT NULL,
            captured INTEGER,
            logged INTEGER,
            uid INTEGER,
            tab INTEGER
        );
INSERT INTO "visits" VALUES(1767225600000000,1,NULL,NULL,0,1767225600000000,1767225599500000,NULL,NULL);
INSERT INTO "visits" VALUES(1767225630000000,2,NULL,NULL,1,NULL,1767225630000000,NULL,NULL);
INSERT INTO "visits" VALUES(1767225630250000,3,1,2,0,NULL,1767225630250000,NULL,NULL);
CREATE INDEX pages_by_site ON pages (site, frecency);
CREATE INDEX pages_by_frecency ON pages (frecency) WHERE frecency IS NOT NULL;
CREATE INDEX pages_by_last ON pages (last) WHERE last IS NOT NULL;
CREATE INDEX visits_by_page ON visits (page, hop);
CREATE INDEX visits_by_parent ON visits (parent, page, link, hop)
            WHERE parent IS NOT NULL;
CREATE INDEX visits_by_link ON visits (link) WHERE link IS NOT NULL;
CREATE UNIQUE INDEX visits_by_uid ON visits (uid) WHERE uid IS NOT NULL;
CREATE INDEX links_by_target ON links (target);
CREATE INDEX sessions_by_size ON sessions (size);
CREATE TRIGGER site_joined AFTER INSERT ON site_sessions BEGIN
            UPDATE sites SET sessions = sessions + 1 WHERE id = new.site;
        END;
CREATE TRIGGER site_left AFTER DELETE ON site_sessions BEGIN
            UPDATE sites SET sessions = sessions - 1 WHERE id = old.site;
        END;
CREATE TRIGGER page_counted AFTER UPDATE OF sessions ON pages
        WHEN min(old.sessions, new.sessions) < 2 BEGIN
            UPDATE sites SET
                seen = seen + (new.sessions > 0) - (old.sessions > 0),
                revisited = revisited + (new.sessions > 1) - (old.sessions > 1)
            WHERE id = new.site;
        END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pages',3);
COMMIT;
