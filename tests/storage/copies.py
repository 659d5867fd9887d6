"""Reading copies of the database."""

import sqlite3
from contextlib import closing


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def names(path):
    return [name for (name,) in query(path, "SELECT name FROM results ORDER BY id")]


def files(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern) if path.suffix != ".lock"}
