"""The migrations: an SQL file for each format, and Python steps for what SQL cannot do.

A step sees plain rows and JSON and imports no codec, so it gives the same result however the codecs change later.
"""

import sqlite3
from collections.abc import Callable

# By format. They run in order, after that format's SQL and in its transaction, so they must not commit.
PYTHON_STEPS: dict[int, list[Callable[[sqlite3.Connection], None]]] = {5: []}
