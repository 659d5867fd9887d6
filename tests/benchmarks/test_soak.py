from tests.benchmarks.soak.walk import walk


def test_a_short_walk_finds_no_problem_and_replays_exactly(tmp_path):
    first, again = (walk(3, tmp_path / name, steps=5) for name in ("first", "again"))
    assert first.problems == []
    assert first.transcript == again.transcript
    for checked in ("interactions", "pings", "scores", "verdicts", "careful answers", "lines of TopList.txt"):
        assert first.counts["checked", checked], f"the walk read no {checked}"
