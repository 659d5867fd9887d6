-- Overwrite the pages that this frees. They hold names, which a player may later ask to have erased.
PRAGMA secure_delete = ON;

-- These triggers are made again below, with every INSERT naming its columns.
DROP TRIGGER keep_standings;
DROP TRIGGER keep_careers;
DROP TRIGGER add_review;
DROP VIEW career_steps;

-- The periods during which the bot was running, in seconds since 1970. A day outside them all breaks no streak.
CREATE TABLE uptime (began REAL NOT NULL, ended REAL NOT NULL);

-- Attempts that `!forgetme` must not give back. A row lasts only while its hands can still be played.
CREATE TABLE used_attempts (
    challenge TEXT NOT NULL,
    digest    TEXT NOT NULL,  -- a one-way hash of the challenge's id and the player's
    PRIMARY KEY (challenge, digest)
) WITHOUT ROWID;

-- 1 for a hand that the player chose or was reviewing. Format 2 stored those only as untimed practice.
ALTER TABLE hands ADD COLUMN known INTEGER NOT NULL DEFAULT 0;
UPDATE hands SET known = 1 WHERE mode = 'practice' AND NOT timed;

CREATE TRIGGER add_review AFTER INSERT ON hands
WHEN new.solvable AND (
    new.hints > 0
    OR (new.answer IS NULL AND new.result IN ('wrong', 'timeout', 'skipped'))
    OR (new.result = 'stopped' AND new.challenge NOTNULL)  -- they were on it when the challenge closed
)
BEGIN
    INSERT OR IGNORE INTO reviews (player, cards, target, since) VALUES (new.player, new.cards, new.target, new.id);
END;

-- A career holds its player's latest known name on that server, for every leaderboard to show.
ALTER TABLE careers ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE careers ADD COLUMN named_at REAL NOT NULL DEFAULT 0;  -- when they were seen with that name
UPDATE careers SET name = ifnull(
    (SELECT name FROM results WHERE player = careers.player AND board = careers.board ORDER BY id DESC LIMIT 1), ''
);
CREATE INDEX careers_by_name ON careers (board, name COLLATE NOCASE);

-- Anyone can see a career, so it leaves out what went wrong in private: challenges, and the daily's misses.
CREATE VIEW public_results AS
SELECT id, player, board, typical, fastest, hardest, hardest_seconds,
       score * (ranked AND mode = 'solo') AS best, score * (mode != 'daily') AS score, misses * (mode != 'daily') AS misses
FROM results WHERE mode != 'challenge' AND (mode != 'daily' OR results.score > 0);

UPDATE careers SET (games, score, misses, fastest) = (
    SELECT count(*), ifnull(sum(score), 0), ifnull(sum(misses), 0), min(fastest)
    FROM public_results WHERE player = careers.player AND board = careers.board
);

CREATE TRIGGER keep_careers AFTER INSERT ON results
BEGIN
    INSERT INTO careers (player, board, name, games, best, score, misses, hardest, hardest_seconds)
    VALUES (new.player, new.board, new.name, 0, 0, 0, 0, '', 0)
    ON CONFLICT (player, board) DO NOTHING;

    UPDATE careers SET (games, best, score, misses, fastest, hardest, hardest_seconds) = (
        SELECT careers.games + 1,
               max(careers.best, game.best),
               careers.score + game.score,
               careers.misses + game.misses,
               coalesce(min(careers.fastest, game.fastest), careers.fastest, game.fastest),
               CASE WHEN game.hardest_seconds > careers.hardest_seconds THEN game.hardest ELSE careers.hardest END,
               max(careers.hardest_seconds, game.hardest_seconds)
        FROM public_results AS game WHERE id = new.id
    ) WHERE player = new.player AND board = new.board AND EXISTS (SELECT 1 FROM public_results WHERE id = new.id);
END;

-- Standings lose their copies of the name. The table is rebuilt, since DROP COLUMN needs SQLite 3.35.
ALTER TABLE standings RENAME TO named_standings;
CREATE TABLE standings (
    player  INTEGER NOT NULL,
    board   INTEGER NOT NULL,
    season  INTEGER NOT NULL,
    mode    TEXT NOT NULL,
    period  TEXT NOT NULL,     -- 'all', a week or a month
    points  INTEGER NOT NULL,  -- the best game in solo, else the total
    hints   INTEGER NOT NULL,  -- the total in the daily, else 0
    seconds REAL NOT NULL,     -- the total in the daily, else 0
    reached INTEGER NOT NULL,  -- the result that brought the points
    PRIMARY KEY (player, board, season, mode, period)
) WITHOUT ROWID;
INSERT INTO standings (player, board, season, mode, period, points, hints, seconds, reached)
SELECT player, board, season, mode, period, points, hints, seconds, reached FROM named_standings;
DROP TABLE named_standings;
CREATE INDEX standings_in_order ON standings (board, season, mode, period, points DESC, hints, seconds, reached);

-- Inserting a result's id into this view adds it to the standings. The two triggers after it share it as a subroutine.
CREATE VIEW results_to_rank AS SELECT id FROM results WHERE 0;
CREATE TRIGGER add_to_standings INSTEAD OF INSERT ON results_to_rank
BEGIN
    INSERT INTO standings (player, board, season, mode, period, points, hints, seconds, reached)
    SELECT player, board, season, mode, CASE span WHEN 'week' THEN week WHEN 'month' THEN month ELSE span END, score,
           CASE mode WHEN 'daily' THEN hints ELSE 0 END, CASE mode WHEN 'daily' THEN spent ELSE 0 END, id
    FROM results, (SELECT 'all' AS span UNION ALL SELECT 'week' UNION ALL SELECT 'month') WHERE id = new.id
    ON CONFLICT (player, board, season, mode, period) DO UPDATE SET
        points = CASE WHEN mode = 'solo' THEN max(points, excluded.points) ELSE points + excluded.points END,
        hints = hints + excluded.hints,
        seconds = seconds + excluded.seconds,
        reached = CASE WHEN mode = 'solo' AND points >= excluded.points THEN reached ELSE excluded.reached END;
END;

CREATE TRIGGER rank_new_result AFTER INSERT ON results WHEN new.ranked
BEGIN
    INSERT INTO results_to_rank (id) VALUES (new.id);
END;

-- A race that one person played alone is ranked after all if a rival answers its last hand late.
CREATE TRIGGER rank_result_later AFTER UPDATE OF ranked ON results WHEN new.ranked AND NOT old.ranked
BEGIN
    INSERT INTO results_to_rank (id) VALUES (new.id);
END;
