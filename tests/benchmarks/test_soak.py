from tests.benchmarks.soak.walk import walk


def test_a_short_walk_finds_no_problem(tmp_path):
    walked = walk(3, tmp_path, steps=5)
    assert walked.problems == []
    for checked in ("interactions", "pings", "scores", "verdicts", "careful answers", "lines of TopList.txt"):
        assert walked.counts["checked", checked], f"the walk read no {checked}"
