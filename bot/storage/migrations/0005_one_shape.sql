-- Overwrite the pages that this frees. They hold names, which a player may later ask to have erased.
PRAGMA secure_delete = ON;

-- 1 for a homework result that a later one superseded, and 0 for a request to be forgotten.
ALTER TABLE forgotten ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;
