BEGIN TRANSACTION;
CREATE TABLE baskets (member INTEGER PRIMARY KEY, time REAL NOT NULL, pages BLOB NOT NULL);
INSERT INTO "baskets" VALUES(1,1767225630.0,X'0200000001000000');
INSERT INTO "baskets" VALUES(2,1767225630.0,X'0200000001000000');
INSERT INTO "baskets" VALUES(3,1767225630.0,X'0200000001000000');
INSERT INTO "baskets" VALUES(4,1767225600.0,X'01000000');
CREATE TABLE invitations (
    hash BLOB PRIMARY KEY, name TEXT NOT NULL, expires REAL NOT NULL, uses INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "invitations" VALUES(X'99F40309CAAA44247494C42C0A53A01184983466EA76F78237BA8F666E9296F3','',1.79951284076428508762e+09,0);
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    joined REAL NOT NULL,
    stored INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "members" VALUES(1,X'1F8F8650D12D3A5A834E6A67B7D36906A8D0225661A979FB73E7A6DA5F3BB96C','',1.7989080407606818676e+09,3);
INSERT INTO "members" VALUES(2,X'CF38DF0C83D6077C22F6E0646584D6DD66DD40D040AC4D54B04A86F0FD2F27DE','',1.79890804076367974277e+09,3);
INSERT INTO "members" VALUES(3,X'EFE15897E5EAB929A3DE28DEB33A46408A08276E1E0DC748B1603439E4C3953A','',1.79890804076402950279e+09,3);
INSERT INTO "members" VALUES(4,X'AF2BDBE1AA9B6EC1E2ADE1D694F41FC71A831D0268E9891562113D8A62ADD1BF','',1.79890804076430487626e+09,1);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    site TEXT NOT NULL,
    readers INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "pages" VALUES(1,'2ea2e417b662c0ddd5446a7156e1fd81','https://wiki.example/a','wiki.example',4);
INSERT INTO "pages" VALUES(2,'8c824f4496c2d8218929183da8355d68','https://wiki.example/b','wiki.example',3);
CREATE TABLE readings (
    member INTEGER,
    page INTEGER,
    time REAL NOT NULL,
    title TEXT NOT NULL,
    trail BLOB NOT NULL,
    PRIMARY KEY (member, page)
) WITHOUT ROWID;
INSERT INTO "readings" VALUES(1,1,1767225600.0,'',X'');
INSERT INTO "readings" VALUES(1,2,1767225630.0,'Plans',X'01000000');
INSERT INTO "readings" VALUES(2,1,1767225600.0,'',X'');
INSERT INTO "readings" VALUES(2,2,1767225630.0,'Plans',X'01000000');
INSERT INTO "readings" VALUES(3,1,1767225600.0,'',X'');
INSERT INTO "readings" VALUES(3,2,1767225630.0,'Plans',X'01000000');
INSERT INTO "readings" VALUES(4,1,1767225600.0,'',X'');
CREATE TABLE state (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE step_counts (
    source INTEGER, target INTEGER, members INTEGER NOT NULL, PRIMARY KEY (source, target)
) WITHOUT ROWID;
INSERT INTO "step_counts" VALUES(1,2,3);
CREATE TABLE steps (
    source INTEGER,
    time REAL,
    member INTEGER,
    target INTEGER,
    trail BLOB NOT NULL,
    PRIMARY KEY (source, time, member, target)
) WITHOUT ROWID;
INSERT INTO "steps" VALUES(1,1767225630.0,1,2,X'');
INSERT INTO "steps" VALUES(1,1767225630.0,2,2,X'');
INSERT INTO "steps" VALUES(1,1767225630.0,3,2,X'');
CREATE TABLE titles (
    page INTEGER, title TEXT, members INTEGER NOT NULL, PRIMARY KEY (page, title)
) WITHOUT ROWID;
INSERT INTO "titles" VALUES(2,'Plans',3);
CREATE INDEX pages_by_site ON pages (site, readers);
CREATE INDEX pages_by_readers ON pages (readers);
CREATE INDEX readings_by_page ON readings (page, time);
CREATE INDEX readings_by_time ON readings (member, time);
CREATE UNIQUE INDEX steps_by_member ON steps (member, source, target);
CREATE INDEX baskets_by_time ON baskets (time);
CREATE INDEX step_counts_by_target ON step_counts (target, members);
CREATE TRIGGER reading_added AFTER INSERT ON readings BEGIN
    UPDATE pages SET readers = readers + 1 WHERE id = new.page;
    UPDATE members SET stored = stored + 1 WHERE id = new.member;
    INSERT INTO titles SELECT new.page, new.title, 1 WHERE new.title != ''
        ON CONFLICT DO UPDATE SET members = members + 1;
END;
CREATE TRIGGER reading_retitled AFTER UPDATE OF title ON readings
WHEN new.title != old.title BEGIN
    UPDATE titles SET members = members - 1 WHERE page = old.page AND title = old.title;
    INSERT INTO titles VALUES (new.page, new.title, 1)
        ON CONFLICT DO UPDATE SET members = members + 1;
END;
CREATE TRIGGER reading_erased AFTER DELETE ON readings BEGIN
    UPDATE pages SET readers = readers - 1 WHERE id = old.page;
    UPDATE members SET stored = stored - 1 WHERE id = old.member;
    UPDATE titles SET members = members - 1 WHERE page = old.page AND title = old.title;
END;
CREATE TRIGGER title_unused AFTER UPDATE ON titles WHEN new.members = 0 BEGIN
    DELETE FROM titles WHERE page = new.page AND title = new.title;
END;
CREATE TRIGGER step_added AFTER INSERT ON steps BEGIN
    UPDATE members SET stored = stored + 1 WHERE id = new.member;
    INSERT INTO step_counts VALUES (new.source, new.target, 1)
        ON CONFLICT DO UPDATE SET members = members + 1;
END;
CREATE TRIGGER step_erased AFTER DELETE ON steps BEGIN
    UPDATE members SET stored = stored - 1 WHERE id = old.member;
    UPDATE step_counts SET members = members - 1
        WHERE source = old.source AND target = old.target;
    DELETE FROM step_counts
        WHERE source = old.source AND target = old.target AND members = 0;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('members',4);
INSERT INTO "sqlite_sequence" VALUES('pages',2);
COMMIT;
PRAGMA user_version = 1;
