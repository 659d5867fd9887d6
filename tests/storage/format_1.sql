-- A database as format 1 wrote it. Never edit this: each new format adds a file of its own.
PRAGMA application_id = 842281524;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE careers (
    player          INTEGER NOT NULL,
    board           INTEGER NOT NULL,
    games           INTEGER NOT NULL,
    best            INTEGER NOT NULL,  -- in a ranked solo game
    score           INTEGER NOT NULL,
    misses          INTEGER NOT NULL,
    fastest         REAL,
    hardest         TEXT NOT NULL,
    hardest_seconds REAL NOT NULL,
    PRIMARY KEY (player, board)
) WITHOUT ROWID;
INSERT INTO "careers" VALUES(11,1,2,3,4,2,5.0,'',0.0);
INSERT INTO "careers" VALUES(12,1,1,5,5,1,5.0,'',0.0);
CREATE TABLE dailies (
    board  INTEGER NOT NULL,
    day    TEXT NOT NULL,
    cards  TEXT NOT NULL,
    posted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (board, day)
) WITHOUT ROWID;
INSERT INTO "dailies" VALUES(1,'2027-01-15','[[12,"\u2660"],[1,"\u2665"],[2,"\u2660"],[2,"\u2663"]]',0);
CREATE TABLE forgotten (id INTEGER PRIMARY KEY, time TEXT NOT NULL);
CREATE TABLE matches (
    id      TEXT PRIMARY KEY,
    board   INTEGER NOT NULL,
    touched REAL NOT NULL,
    place   TEXT NOT NULL,
    state   TEXT NOT NULL
);
INSERT INTO "matches" VALUES('0000000000000000',1,1800014404.0,'{"board":1,"channel":9,"label":"Club #games","language":"en","server":true,"day":null}','{"rules":{"mode":"solo","deck":{"size":4,"target":24,"level":null,"classic":false,"highest":13,"fractions":true,"solutions":1},"seconds":60,"clock":true,"lives":3,"hands":null,"hints":3,"skips":true,"shared":false,"private":false},"owner":{"id":11,"name":"Ann"},"seed":5,"hand":{"number":2,"cards":[[12,"\u2660"],[5,"\u2665"],[5,"\u2666"],[12,"\u2665"]],"dealt_at":1800014404,"shown_at":1800014404,"hints":0,"tried":false,"told":[],"finds":[]},"tallies":[{"player":{"id":11,"name":"Ann"},"score":1,"misses":0,"times":[4],"fastest":4,"hardest":[7,8,12,12],"hardest_seconds":6.45504025378748}],"lives":3,"hints":3,"seen":3203854756451720653595624251435681680620232578525492211861229828776304753379710936995447597045686985781746335178544668998446485277692918079840412242260598001923795806585026583272038959490557026680858500264162419982446729555121360472084302451825478004734434397188566431858093464454373472152504247857730824296447160354194398958910987168237180035896661658587194541627212733639418318755598333651293456152387511625304930259418967413463538151072475114889310695490024989185153575234047858886655525062180864,"previous":[7,8,12,12],"untried":0,"over":false}');
INSERT INTO "matches" VALUES('0000000000000001',1,1800014404.0,'{"board":1,"channel":10,"label":"Club #games","language":"en","server":true,"day":null}','{"rules":{"mode":"hunt","deck":{"size":4,"target":24,"level":null,"classic":false,"highest":13,"fractions":true,"solutions":4},"seconds":180,"clock":true,"lives":null,"hands":1,"hints":0,"skips":false,"shared":true,"private":false},"owner":{"id":11,"name":"Ann"},"seed":5,"hand":{"number":1,"cards":[[12,"\u2660"],[1,"\u2665"],[2,"\u2660"],[2,"\u2663"]],"dealt_at":1800014400,"shown_at":1800014400,"hints":0,"tried":false,"told":[],"finds":[{"player":{"id":11,"name":"Ann"},"answer":"12*2*(2-1)"}]},"tallies":[{"player":{"id":11,"name":"Ann"},"score":1,"misses":0,"times":[4],"fastest":4,"hardest":[1,2,2,12],"hardest_seconds":5.650372635465754}],"lives":null,"hints":0,"seen":2535301200456458802993406410752,"previous":[],"untried":0,"over":false}');
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE results (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    match           TEXT NOT NULL,
    time            TEXT NOT NULL,  -- ISO 8601, in UTC
    board           INTEGER NOT NULL,
    place           TEXT NOT NULL,
    season          INTEGER NOT NULL,
    week            TEXT NOT NULL,  -- in the server's time zone
    month           TEXT NOT NULL,
    day             TEXT,           -- of a daily puzzle
    mode            TEXT NOT NULL,
    options         TEXT NOT NULL,
    ranked          INTEGER NOT NULL,
    player          INTEGER NOT NULL,
    name            TEXT NOT NULL,
    score           INTEGER NOT NULL,
    misses          INTEGER NOT NULL,
    typical         REAL,           -- seconds for a right answer
    fastest         REAL,
    hardest         TEXT NOT NULL,  -- a hand's ranks
    hardest_seconds REAL NOT NULL,
    UNIQUE (match, player)
);
INSERT INTO "results" VALUES(1,'d3570ceeca02ea0d','2027-01-15T12:00:00Z',1,'Club #games',1,'2027-W02','2027-01',NULL,'solo','',1,11,'Ann',3,1,5.0,5.0,'',0.0);
INSERT INTO "results" VALUES(2,'ada31c243f0c9253','2027-01-15T12:00:00Z',1,'Club #games',1,'2027-W02','2027-01',NULL,'solo','',1,12,'小明',5,1,5.0,5.0,'',0.0);
INSERT INTO "results" VALUES(3,'478c5f81ee9211b0','2027-01-15T12:00:00Z',1,'Club #games',1,'2027-W02','2027-01','2027-01-15','daily','',1,11,'Ann',1,1,5.0,5.0,'',0.0);
CREATE TABLE servers (board INTEGER PRIMARY KEY, settings TEXT NOT NULL);
INSERT INTO "servers" VALUES(1,'{"prefix": "?", "channels": [9]}');
CREATE TABLE standings (
    board   INTEGER NOT NULL,
    season  INTEGER NOT NULL,
    mode    TEXT NOT NULL,
    period  TEXT NOT NULL,     -- 'all', a week or a month
    player  INTEGER NOT NULL,
    name    TEXT NOT NULL,
    points  INTEGER NOT NULL,  -- the best game in solo, else the total
    seconds REAL NOT NULL,     -- the total in the daily, else 0
    reached INTEGER NOT NULL,  -- the result that brought the points
    PRIMARY KEY (player, board, season, mode, period)
) WITHOUT ROWID;
INSERT INTO "standings" VALUES(1,1,'daily','2027-01',11,'Ann',1,5.0,3);
INSERT INTO "standings" VALUES(1,1,'daily','2027-W02',11,'Ann',1,5.0,3);
INSERT INTO "standings" VALUES(1,1,'daily','all',11,'Ann',1,5.0,3);
INSERT INTO "standings" VALUES(1,1,'solo','2027-01',11,'Ann',3,0.0,1);
INSERT INTO "standings" VALUES(1,1,'solo','2027-W02',11,'Ann',3,0.0,1);
INSERT INTO "standings" VALUES(1,1,'solo','all',11,'Ann',3,0.0,1);
INSERT INTO "standings" VALUES(1,1,'solo','2027-01',12,'小明',5,0.0,2);
INSERT INTO "standings" VALUES(1,1,'solo','2027-W02',12,'小明',5,0.0,2);
INSERT INTO "standings" VALUES(1,1,'solo','all',12,'小明',5,0.0,2);
CREATE INDEX results_by_player ON results (player, board);
CREATE INDEX results_by_board ON results (board);
CREATE INDEX days_by_player ON results (player, board, day, score) WHERE day IS NOT NULL;
CREATE UNIQUE INDEX one_attempt_a_day ON results (board, day, player) WHERE day IS NOT NULL;
CREATE INDEX standings_in_order ON standings (board, season, mode, period, points DESC, seconds, reached);
CREATE TRIGGER keep_standings AFTER INSERT ON results
WHEN new.ranked AND (new.score > 0 OR new.mode = 'solo')
BEGIN
    INSERT INTO standings
    SELECT new.board, new.season, new.mode, period, new.player, new.name, new.score,
           CASE WHEN new.mode = 'daily' THEN new.fastest ELSE 0 END, new.id
    FROM (SELECT 'all' AS period UNION ALL SELECT new.week UNION ALL SELECT new.month) WHERE true
    ON CONFLICT (player, board, season, mode, period) DO UPDATE SET
        name = excluded.name,
        points = CASE WHEN mode = 'solo' THEN max(points, excluded.points) ELSE points + excluded.points END,
        seconds = seconds + excluded.seconds,
        reached = CASE WHEN mode = 'solo' AND points >= excluded.points THEN reached ELSE excluded.reached END;
END;
CREATE TRIGGER keep_careers AFTER INSERT ON results WHEN new.mode != 'practice'
BEGIN
    INSERT INTO careers
    VALUES (new.player, new.board, 1, new.score * (new.ranked AND new.mode = 'solo'), new.score, new.misses,
            new.fastest, new.hardest, new.hardest_seconds)
    ON CONFLICT (player, board) DO UPDATE SET
        games = games + 1,
        best = max(best, excluded.best),
        score = score + excluded.score,
        misses = misses + excluded.misses,
        fastest = coalesce(min(fastest, excluded.fastest), fastest, excluded.fastest),
        hardest = CASE WHEN excluded.hardest_seconds > hardest_seconds THEN excluded.hardest ELSE hardest END,
        hardest_seconds = max(hardest_seconds, excluded.hardest_seconds);
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('results',3);
COMMIT;
