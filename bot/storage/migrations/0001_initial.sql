-- A board is a server's id, a person's id for their DMs, or 0 for the terminal.

-- Open matches, as JSON.
CREATE TABLE matches (
    id      TEXT PRIMARY KEY,
    board   INTEGER NOT NULL,
    touched REAL NOT NULL,
    place   TEXT NOT NULL,
    state   TEXT NOT NULL
);

-- AUTOINCREMENT, because TopList.txt follows these ids and must never meet one twice.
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
CREATE INDEX results_by_player ON results (player, board);
CREATE INDEX results_by_board ON results (board);
CREATE INDEX days_by_player ON results (player, board, day, score) WHERE day IS NOT NULL;
CREATE UNIQUE INDEX one_attempt_a_day ON results (board, day, player) WHERE day IS NOT NULL;

-- The boards, kept up to date by the trigger below so that reading one never scans results.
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

-- Each player's totals over every season and every game but practice, kept likewise.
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

-- Results that were removed on request, so that their lines in TopList.txt are dropped, not kept aside.
CREATE TABLE forgotten (id INTEGER PRIMARY KEY, time TEXT NOT NULL);

-- What a server has changed from the defaults, as JSON.
CREATE TABLE servers (board INTEGER PRIMARY KEY, settings TEXT NOT NULL);

CREATE TABLE dailies (
    board  INTEGER NOT NULL,
    day    TEXT NOT NULL,
    cards  TEXT NOT NULL,
    posted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (board, day)
) WITHOUT ROWID;

-- Bookkeeping that can be lost without harm.
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
