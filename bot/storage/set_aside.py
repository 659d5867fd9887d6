"""A row that cannot be read is moved to the table `set_aside`, so that one damaged row cannot stop the bot."""

import logging

from bot.storage.database import Database

log = logging.getLogger(__name__)


async def set_aside(database: Database, table: str, key: object, content: bytes, error: Exception) -> None:
    """Keep the row's content and delete the row. `table` goes into the SQL, so it must never come from a user."""
    column = "board" if table == "servers" else "id"
    text = content.decode(errors="backslashreplace")
    async with database.transaction() as connection:
        await connection.execute("INSERT INTO set_aside (kind, key, content) VALUES (?, ?, ?)", (table, str(key), text))
        await connection.execute(f"DELETE FROM {table} WHERE {column} = ?", (key,))
    why = f"{type(error).__name__}: {error}"  # not its repr, which may quote the whole row
    log.warning("Row %s of %s cannot be read (%s). It is now in the database's table set_aside.", key, table, why)
