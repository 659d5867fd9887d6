"""Messages as people type them, and pieces from which to make others."""

from pathlib import Path

ROWS = [line.split("\t") for line in Path(__file__).with_name("typed-answers.tsv").read_text("utf-8").splitlines()[1:]]
PIECES = [*"12380+-*/()=,!^:.x \nqk`", "24", "**", "is", "times", "乘", "³", "1/3", "0.5"]
