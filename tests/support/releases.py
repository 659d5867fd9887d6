"""The releases whose databases, commands and buttons are in tests/released."""

import json
from pathlib import Path
from typing import NamedTuple


class Release(NamedTuple):
    format: int
    guild: int
    seconds: int  # how long its script had been running when it stopped
    letter: str = ""  # for a second release with the same format

    @property
    def database(self):
        return Path(__file__).parents[1] / "released" / f"format_{self.format}{self.letter}.sqlite3"

    @property
    def offered(self):
        return json.loads(self.database.with_suffix(".json").read_text("utf-8"))


FORMAT_1 = Release(1, 1456074443980800019, 60)  # ac6dd87
FORMAT_2 = Release(2, 1456074443980800022, 24 * 3600 + 60)  # 38e7f27
FORMAT_3 = Release(3, 1456074443980800023, 60)  # 785ea14
FORMAT_3B = Release(3, 1456074443980800023, 60, "b")  # 116ac85
FORMAT_4 = Release(4, 1456074443980800023, 90)  # 8eb4489
NEW_YEAR = 1767225660
