-- No table changes. Since 1.3.0 the stored JSON says things, such as whose marks are private, that older releases
-- would ignore. The new number makes them refuse the database.

-- The digest of the slash commands. They are now sent at each start.
DELETE FROM notes WHERE name = 'commands';
