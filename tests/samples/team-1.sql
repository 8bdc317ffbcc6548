BEGIN TRANSACTION;
CREATE TABLE disclosed (fingerprint TEXT PRIMARY KEY, site TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "disclosed" VALUES('8c824f4496c2d8218929183da8355d68','wiki.example');
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT NOT NULL);
INSERT INTO "erasures" VALUES(1,'2ea2e417b662c0ddd5446a7156e1fd81');
CREATE TABLE memberships (
    token TEXT PRIMARY KEY, hub TEXT NOT NULL, current INTEGER UNIQUE, problem TEXT
);
INSERT INTO "memberships" VALUES('sample','https://hub.example',1,NULL);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    time REAL NOT NULL,
    title TEXT NOT NULL,
    parent TEXT
);
INSERT INTO "outbox" VALUES(2,'https://wiki.example/b',1767225630.0,'Plans',NULL);
CREATE TABLE sites (name TEXT PRIMARY KEY, since REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "sites" VALUES('wiki.example',1767225600.0);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',2);
INSERT INTO "sqlite_sequence" VALUES('erasures',1);
COMMIT;
PRAGMA user_version = 1;
