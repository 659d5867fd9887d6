-- The same hands for everyone who plays them. A daily puzzle is one of these, of one hand.
CREATE TABLE challenges (
    id     TEXT PRIMARY KEY,
    board  INTEGER NOT NULL,
    day    TEXT,                        -- of a daily puzzle
    closed INTEGER NOT NULL DEFAULT 0,  -- it takes no more moves
    posted INTEGER NOT NULL DEFAULT 0,  -- its results or, for a daily puzzle, its day's post
    terms  TEXT NOT NULL,               -- JSON
    UNIQUE (board, day)
);
CREATE INDEX set_challenges ON challenges (board) WHERE day IS NULL;
INSERT INTO challenges (id, board, day, posted, terms)
SELECT board || '/' || day, board, day, posted, '{"series":[{"cards":' || cards || ',"target":24}]}' FROM dailies;
DROP TABLE dailies;

-- Days that a change of time zone skipped or cut short. They break no streak.
CREATE TABLE excused (board INTEGER NOT NULL, day TEXT NOT NULL, PRIMARY KEY (board, day)) WITHOUT ROWID;

-- The rules that a result was made under are unknown, and so NULL, for those of format 1.
ALTER TABLE results ADD COLUMN lives INTEGER;
ALTER TABLE results ADD COLUMN seconds INTEGER;
ALTER TABLE results ADD COLUMN highest INTEGER;
ALTER TABLE results ADD COLUMN fractions INTEGER;
ALTER TABLE results ADD COLUMN hints INTEGER;
ALTER TABLE results ADD COLUMN spent REAL;  -- seconds, over every finished hand of a match played alone
ALTER TABLE results ADD COLUMN challenge TEXT;
UPDATE results SET challenge = board || '/' || day, hints = 0, spent = fastest WHERE day IS NOT NULL;
DROP INDEX one_attempt_a_day;
CREATE UNIQUE INDEX one_attempt ON results (challenge, player) WHERE challenge IS NOT NULL;

-- Each finished hand, for each player who took part.
CREATE TABLE hands (
    id        INTEGER PRIMARY KEY,
    match     TEXT NOT NULL,
    time      REAL NOT NULL,     -- seconds since 1970
    board     INTEGER NOT NULL,
    mode      TEXT NOT NULL,
    challenge TEXT,
    alone     INTEGER NOT NULL,
    player    INTEGER NOT NULL,
    name      TEXT NOT NULL,
    number    INTEGER NOT NULL,
    cards     TEXT NOT NULL,     -- ranks, in order
    target    INTEGER NOT NULL,
    solvable  INTEGER NOT NULL,
    result    TEXT NOT NULL,
    seconds   REAL NOT NULL,
    timed     INTEGER NOT NULL,  -- 0 if the hand was interrupted, or known beforehand
    hints     INTEGER NOT NULL,
    answer    TEXT               -- a right one, as the judge read it
);
CREATE INDEX hands_by_player ON hands (player, time);
CREATE INDEX hands_by_board ON hands (board);
CREATE INDEX hands_by_challenge ON hands (challenge, player) WHERE challenge IS NOT NULL;

-- The hands that each player has yet to solve unaided, kept by the two triggers below.
CREATE TABLE reviews (
    player INTEGER NOT NULL,
    cards  TEXT NOT NULL,
    target INTEGER NOT NULL,
    since  INTEGER NOT NULL,  -- the record in hands that put it here
    PRIMARY KEY (player, cards, target)
) WITHOUT ROWID;

CREATE TRIGGER add_review AFTER INSERT ON hands
WHEN new.solvable AND (
    new.hints > 0
    OR (new.answer IS NULL AND new.result IN ('wrong', 'timeout', 'skipped'))
    OR (new.result = 'stopped' AND new.challenge NOTNULL)  -- they were on it when the challenge closed
)
BEGIN
    INSERT OR IGNORE INTO reviews VALUES (new.player, new.cards, new.target, new.id);
END;

CREATE TRIGGER drop_review AFTER INSERT ON hands WHEN new.answer NOTNULL AND new.hints = 0
BEGIN
    DELETE FROM reviews WHERE player = new.player AND cards = new.cards AND target = new.target;
END;

-- A score of 0 is on no board, and in the daily a hinted time ranks behind an unaided one.
DELETE FROM standings WHERE points = 0;
ALTER TABLE standings ADD COLUMN hints INTEGER NOT NULL DEFAULT 0;  -- the total in the daily, else 0
DROP INDEX standings_in_order;
CREATE INDEX standings_in_order ON standings (board, season, mode, period, points DESC, hints, seconds, reached);

DROP TRIGGER keep_standings;
CREATE TRIGGER keep_standings AFTER INSERT ON results WHEN new.ranked
BEGIN
    INSERT INTO standings
    SELECT new.board, new.season, new.mode, period, new.player, new.name, new.score,
           new.spent * (new.mode = 'daily'), new.id, new.hints * (new.mode = 'daily')
    FROM (SELECT 'all' AS period UNION ALL SELECT new.week UNION ALL SELECT new.month) WHERE true
    ON CONFLICT (player, board, season, mode, period) DO UPDATE SET
        name = excluded.name,
        points = CASE WHEN mode = 'solo' THEN max(points, excluded.points) ELSE points + excluded.points END,
        seconds = seconds + excluded.seconds,
        hints = hints + excluded.hints,
        reached = CASE WHEN mode = 'solo' AND points >= excluded.points THEN reached ELSE excluded.reached END;
END;

-- Careers count practice too. A row inserted into this view is added to its player's career.
CREATE VIEW career_steps AS SELECT * FROM careers;
CREATE TRIGGER add_to_career INSTEAD OF INSERT ON career_steps
BEGIN
    INSERT INTO careers
    VALUES (new.player, new.board, new.games, new.best, new.score, new.misses, new.fastest, new.hardest, new.hardest_seconds)
    ON CONFLICT (player, board) DO UPDATE SET
        games = games + excluded.games,
        best = max(best, excluded.best),
        score = score + excluded.score,
        misses = misses + excluded.misses,
        fastest = coalesce(min(fastest, excluded.fastest), fastest, excluded.fastest),
        hardest = CASE WHEN excluded.hardest_seconds > hardest_seconds THEN excluded.hardest ELSE hardest END,
        hardest_seconds = max(hardest_seconds, excluded.hardest_seconds);
END;

INSERT INTO career_steps
SELECT player, board, 1, 0, score, misses, fastest, hardest, hardest_seconds FROM results WHERE mode = 'practice';

DROP TRIGGER keep_careers;
CREATE TRIGGER keep_careers AFTER INSERT ON results
BEGIN
    INSERT INTO career_steps
    VALUES (new.player, new.board, 1, new.score * (new.ranked AND new.mode = 'solo'), new.score, new.misses,
            new.fastest, new.hardest, new.hardest_seconds);
END;

-- Open games, challenges and settings that could not be read, as they were found.
CREATE TABLE set_aside (kind TEXT NOT NULL, key TEXT NOT NULL, content TEXT);
