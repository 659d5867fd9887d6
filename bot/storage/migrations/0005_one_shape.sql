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
