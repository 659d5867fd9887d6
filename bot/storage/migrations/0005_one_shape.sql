-- Overwrite the pages that this frees. They hold names, which a player may later ask to have erased.
PRAGMA secure_delete = ON;

-- 1 for a homework result that a later one superseded, and 0 for a request to be forgotten.
ALTER TABLE forgotten ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;

-- One row for each time that a player or a server was erased, so that `restore` can erase them from an older copy.
CREATE TABLE erasures (
    id     BLOB NOT NULL PRIMARY KEY,  -- random, so that a copy which has this row is known to be later
    digest BLOB NOT NULL               -- a one-way hash of their id
) WITHOUT ROWID;

-- Have TopList.txt written afresh, since a formula after a semicolon or a comma is now escaped too.
DELETE FROM notes WHERE name = 'toplist';

-- A pupil who was cut off and goes on has one result. The later match takes over the hands that the earlier finished.
CREATE TRIGGER replace_cut_off_result BEFORE INSERT ON results WHEN new.mode = 'challenge' AND EXISTS (
    SELECT 1 FROM results WHERE challenge = new.challenge AND player = new.player AND match != new.match
)
BEGIN
    INSERT INTO forgotten (id, time, replaced)
    SELECT id, time, 1 FROM results WHERE challenge = new.challenge AND player = new.player;
    DELETE FROM results WHERE challenge = new.challenge AND player = new.player;

    UPDATE reviews SET since = (SELECT min(id) FROM hands WHERE player = new.player AND match = new.match)
    WHERE player = new.player AND since IN (
        SELECT id FROM hands
        WHERE challenge = new.challenge AND player = new.player AND match != new.match AND result = 'stopped'
    );
    DELETE FROM hands WHERE challenge = new.challenge AND player = new.player AND match != new.match AND result = 'stopped';
    UPDATE hands SET match = new.match WHERE challenge = new.challenge AND player = new.player;
END;

-- A miss that is solved unaided comes back once more, a day later.
ALTER TABLE reviews ADD COLUMN due REAL NOT NULL DEFAULT 0;  -- of that second try, in seconds since 1970. Else 0.

DROP TRIGGER add_review;
CREATE TRIGGER add_review AFTER INSERT ON hands
WHEN new.solvable AND (
    new.hints > 0
    OR (new.answer IS NULL AND new.result IN ('wrong', 'timeout', 'skipped'))
    OR (new.result = 'stopped' AND new.challenge NOTNULL)  -- they were on it when the challenge closed
)
BEGIN
    INSERT INTO reviews (player, cards, target, since) VALUES (new.player, new.cards, new.target, new.id)
    ON CONFLICT (player, cards, target) DO UPDATE SET due = 0;
END;

DROP TRIGGER drop_review;
CREATE TRIGGER pass_review AFTER INSERT ON hands WHEN new.answer NOTNULL AND new.hints = 0
BEGIN
    DELETE FROM reviews
    WHERE player = new.player AND cards = new.cards AND target = new.target AND due BETWEEN 1 AND new.time;
    UPDATE reviews SET due = new.time + 86400
    WHERE player = new.player AND cards = new.cards AND target = new.target AND due = 0;
END;

-- A private review is in no public figure. An older one is known by replaying a hand that was missed in private.
ALTER TABLE results ADD COLUMN private_review INTEGER NOT NULL DEFAULT 0;
UPDATE results SET private_review = 1 WHERE mode = 'practice' AND match IN (
    SELECT match FROM hands WHERE known AND (player, cards) IN (
        SELECT player, cards FROM hands WHERE challenge NOTNULL AND (result != 'solved' OR hints)
    )
);

DROP VIEW public_results;
CREATE VIEW public_results AS
SELECT id, player, board, typical, fastest, hardest, hardest_seconds,
       score * (ranked AND mode = 'solo') AS best, score * (mode != 'daily') AS score, misses * (mode != 'daily') AS misses
FROM results WHERE mode != 'challenge' AND (mode != 'daily' OR results.score > 0) AND NOT private_review;

UPDATE careers SET (games, score, misses) = (
    SELECT count(*), ifnull(sum(score), 0), ifnull(sum(misses), 0)
    FROM public_results WHERE player = careers.player AND board = careers.board
) WHERE (player, board) IN (SELECT player, board FROM results WHERE private_review);

-- A hand that needed a hint is not the hardest that was solved.
UPDATE results SET hardest = '', hardest_seconds = 0
WHERE (match, player, hardest) IN (SELECT match, player, cards FROM hands WHERE hints AND result = 'solved');
UPDATE careers SET (hardest, hardest_seconds) = (
    SELECT ifnull(hardest, ''), ifnull(max(hardest_seconds), 0)
    FROM public_results WHERE player = careers.player AND board = careers.board
) WHERE (player, board, hardest) IN (SELECT player, board, cards FROM hands WHERE hints AND result = 'solved');

-- A daily counts in the week and the month of its own day. A week has the year and the number of its Thursday.
UPDATE results SET month = substr(day, 1, 7), week = printf(
    '%s-W%02d', strftime('%Y', day, '-3 days', 'weekday 4'), (strftime('%j', day, '-3 days', 'weekday 4') + 6) / 7
) WHERE day NOTNULL;

-- A season cuts no week and no month, so their standings have the season 0. They are added up again from the results.
DROP TRIGGER add_to_standings;
CREATE TRIGGER add_to_standings INSTEAD OF INSERT ON results_to_rank
BEGIN
    INSERT INTO standings (player, board, season, mode, period, points, hints, seconds, reached)
    SELECT player, board, season * (span = 'all'), mode,
           CASE span WHEN 'week' THEN week WHEN 'month' THEN month ELSE span END, score,
           CASE mode WHEN 'daily' THEN hints ELSE 0 END, CASE mode WHEN 'daily' THEN spent ELSE 0 END, id
    FROM results, (SELECT 'all' AS span UNION ALL SELECT 'week' UNION ALL SELECT 'month') WHERE id = new.id
    ON CONFLICT (player, board, season, mode, period) DO UPDATE SET
        points = CASE WHEN mode = 'solo' THEN max(points, excluded.points) ELSE points + excluded.points END,
        hints = hints + excluded.hints,
        seconds = seconds + excluded.seconds,
        reached = CASE WHEN mode = 'solo' AND points >= excluded.points THEN reached ELSE excluded.reached END;
END;

DELETE FROM standings;
INSERT INTO results_to_rank (id) SELECT id FROM results WHERE ranked AND score ORDER BY id;
