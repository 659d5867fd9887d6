"""Where the public data sets are, which the repository does not hold."""

from pathlib import Path

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
