BEGIN TRANSACTION;
CREATE TABLE answers (
    student TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    id TEXT NOT NULL, question TEXT NOT NULL, text TEXT NOT NULL, at TEXT NOT NULL,
    received TEXT NOT NULL, number INTEGER PRIMARY KEY, UNIQUE (student, id)
);
INSERT INTO "answers" VALUES('s','a','q1','정밀도','2026-12-31T09:10:00.000Z','2026-12-31T09:10:01+00:00',1);
CREATE TABLE classes (
    id TEXT PRIMARY KEY, code TEXT NOT NULL UNIQUE, name TEXT NOT NULL, created TEXT NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0, section TEXT, summons INTEGER NOT NULL DEFAULT 0,
    off TEXT NOT NULL DEFAULT '', opened TEXT NOT NULL DEFAULT ''
);
INSERT INTO "classes" VALUES('c','123456','2-3','2026-12-31T09:00:00+00:00',0,NULL,0,'','');
CREATE TABLE devices (
    token_hash TEXT NOT NULL UNIQUE, student TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    number INTEGER PRIMARY KEY
);
CREATE TABLE fields (
    student TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (student, key)
);
INSERT INTO "fields" VALUES('s','note','memo');
CREATE TABLE marks (
    student TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    question TEXT NOT NULL, score REAL, comment TEXT NOT NULL, PRIMARY KEY (student, question)
);
INSERT INTO "marks" VALUES('s','q1',3.0,'good');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    id TEXT PRIMARY KEY, class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    seat INTEGER NOT NULL, pin TEXT NOT NULL, UNIQUE (class, seat)
);
INSERT INTO "students" VALUES('s','c',7,'0042');
COMMIT;
PRAGMA application_id = 878929260;
PRAGMA user_version = 1;
