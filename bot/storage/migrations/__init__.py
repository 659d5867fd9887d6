"""The migrations: an SQL file for each format, and Python steps for what SQL cannot do.

A step sees plain rows and JSON and imports no codec, so it gives the same result however the codecs change later.
"""

from bot.storage.migrations import deadlines, one_shape

# By format. They run in order, after that format's SQL and in its transaction, so they must not commit.
PYTHON_STEPS = {5: [one_shape.upgrade, deadlines.upgrade]}
