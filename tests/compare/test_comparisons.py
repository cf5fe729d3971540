import csv
import dataclasses

import numpy as np
import pytest

from compare.__main__ import main
from compare.answers import Labels, NoAnswer
from compare.comparisons import peers, spark
from compare.freshet import read_stats
from compare.graphx import Result
from compare.machine import ROOT
from compare.peers.base import Peer, Run
from compare.process import Failure, run
from compare.referee import Referee
from compare.report import Report
from compare.stress import SHAPES
from compare.workload import read_plain


def wrong(results):
    return {(check["engine"], check["algorithm"]) for check in results["checks"] if check["right"] is False}


class FakeGraphX:
    """Answers as the referee does, except that `spoiled` has one wrong value. scripts/check-all runs the real one."""

    version = java = command_line = "fake"
    spoiled = "capped"

    def __init__(self, *_):
        pass

    def run(self, edge_file, ids, steps, timeout):
        for step in steps:
            referee = Referee(read_plain(edge_file)[: step.edges], ids, 1e-6)
            values = {task: referee.truth(task.replace("capped", "wcc")).values.astype(float) for task in step.tasks}
            last = np.flatnonzero(referee.alive)[-1]
            values[self.spoiled][last] = last
            yield Result({"load": 1000.0, **dict.fromkeys(step.tasks, 3000.0)}, values)


@pytest.fixture
def fake_spark(monkeypatch):
    monkeypatch.setattr(spark, "GraphX", FakeGraphX)


def fake_peer(name, **changes):
    def measure(job):
        truth = Referee(job.workload.alive(job.size), job.workload.vertices, job.tolerance).truth(job.algorithm)
        return dataclasses.replace(Run(4.0, 2.0, [1.0, 9.0, 5.0], truth, job.size, "1.0", "Pretends.", []), **changes)

    # Any installed package will do.
    return Peer(name, ("wcc",), measure, "numpy")


@pytest.fixture
def with_peers(compare, monkeypatch):
    def call(*listed, draw=False):
        monkeypatch.setattr(peers, "PACKAGES", list(listed))
        return compare("peers", "--sizes", "1,100,1M", "--algorithms", "wcc", draw=draw)

    return call


@pytest.mark.parametrize(
    ("windows", "every", "last", "sampled"),
    [
        (7, 3, False, [3, 6, 7]),
        (6, 3, False, [3, 6]),
        (2, 9, False, [2]),
        (7, None, False, [2, 4, 6, 7]),
        (7, None, True, [7]),
    ],
)
def test_the_last_window_is_always_sampled(windows, every, last, sampled):
    assert spark.sample(windows, every, last) == sampled


def test_spark_is_reported_only_where_it_ran(compare, fake_spark, tmp_path):
    status, results = compare("spark", "--window", "3k", "--every", "2", "--repeats", "2", draw=True)
    assert status == 0
    report = Report(**results)
    assert {row["window"] for row in report.select(engine="Spark GraphX")} == {2, 4, 5}
    ours = report.select(engine="Freshet", algorithm="wcc")
    assert [(row["edges"], row["repeats"]) for row in ours] == [(n, 2) for n in (3000, 6000, 9000, 12000, 13799)]
    assert report.tables["summary"][2]["ratio"] == pytest.approx(4000 / ours[-1]["median_ms"])
    assert [(row["components_split"], row["vertices_mislabelled"]) for row in report.tables["cap"]] == [(1, 1)] * 3

    facts = dict(csv.reader((tmp_path / "out/run.csv").read_text().splitlines()))
    assert facts.keys() >= {"commit", "machine.cpu", "Freshet.version", "Spark GraphX.version", "command"}
    assert main(["plot", str(tmp_path / "out/results.json"), "--out", str(tmp_path / "again")]) == 0
    assert (tmp_path / "again/windows.png").read_bytes() == (tmp_path / "out/windows.png").read_bytes()


@pytest.mark.parametrize("algorithm", ["wcc", "pagerank"])
def test_a_wrong_answer_from_spark_fails(compare, fake_spark, monkeypatch, algorithm):
    monkeypatch.setattr(FakeGraphX, "spoiled", algorithm)
    status, results = compare("spark", "--window", "5k")
    assert (status, wrong(results)) == (3, {("Spark GraphX", algorithm)})


def test_a_wrong_answer_from_freshet_fails(compare, fake_spark, wrong_freshet):
    status, results = compare("spark", "--window", "5k", program=wrong_freshet)
    assert (status, wrong(results)) == (3, {("Freshet", "wcc"), ("Freshet", "pagerank")})
    assert compare("scaling", "--sizes", "10", program=wrong_freshet)[0] == 3
    assert compare("shapes", "--shapes", "bridge", "--sizes", "10", program=wrong_freshet)[0] == 3


@pytest.mark.parametrize(("version", "cause"), [(None, "is missing"), ("1.8.0_402", "too old")])
def test_without_java_freshet_is_still_measured(compare, script, monkeypatch, tmp_path, version, cause):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if version:
        script("bin/java", f"""echo 'openjdk version "{version}"' >&2""")
    status, results = compare("spark", "--algorithms", "wcc", draw=not version)
    (failure,) = results["failures"]
    assert status == 1 and cause in failure and "apt-get install" in failure
    assert results["tables"]["summary"][0]["freshet_ms"] > 0


def test_peers_get_ratios_of_medians_and_unchecked_ones_are_named(with_peers, capsys, tmp_path):
    status, results = with_peers(fake_peer("Good"), fake_peer("Mute", answer=NoAnswer("it prints none")), draw=True)
    assert status == 0
    rows = [row for row in results["tables"]["summary"] if row["peer"] == "Good" and row["work"] == "batch"]
    assert [(row["size"], row["ratio"]) for row in rows] == [(row["size"], 5 / row["freshet_ms"]) for row in rows]
    assert [row["size"] for row in rows] == [1, 100]
    assert "Unchecked: Mute, wcc: it prints none" in capsys.readouterr().out
    assert "Good" in (tmp_path / "out/latency.svg").read_text()


def test_a_wrong_answer_from_a_peer_fails(with_peers):
    status, results = with_peers(fake_peer("Good"), fake_peer("Bad", answer=Labels(np.arange(970))))
    assert (status, wrong(results)) == (3, {("Bad", "wcc")})


def test_peers_that_fail_are_named_and_the_others_run(with_peers, script, monkeypatch):
    def no_pip(*_, **__):
        raise Failure("no wheel")

    monkeypatch.setattr("compare.packages.run", no_pip)
    status, results = with_peers(
        Peer("Hangs", ("wcc",), lambda _: run(["sleep", "60"], timeout=0.1), "numpy"),
        Peer("Dies", ("wcc",), lambda _: run([script("dies", "kill -9 $$")]), "numpy"),
        Peer("Absent", ("wcc",), None, "absent-peer"),
        fake_peer("Good"),
    )
    assert status == 1
    for failure, cause in zip(results["failures"], ["pip install absent-peer", "--timeout", "memory"], strict=True):
        assert cause in failure
    assert {row["peer"] for row in results["tables"]["summary"]} == {"Good"}


def test_scaling_is_relative_to_the_fewest_threads(compare):
    status, results = compare("scaling", "--threads", "4,2", "--numa", "local,off", "--sizes", "100", draw=True)
    rows = results["tables"]["summary"]
    assert (status, len(rows)) == (0, 2 * 3 * 2 * 2)
    for two, four in zip(rows[::2], rows[1::2], strict=True):
        assert (two["threads"], two["speed_up"], two["efficiency"]) == (2, 1, 1)
        assert four["speed_up"] == two["median_ms"] / four["median_ms"] == 2 * four["efficiency"]
    assert any("--threads 4 --numa off" in command for command in results["commands"])


def test_every_shape_agrees_with_recomputing(compare):
    status, results = compare(
        "shapes", "--sizes", "50", "--batches", "4", "--window", "1k", "--algorithms", "wcc", draw=True
    )
    assert status == 0
    assert {row["shape"] for row in results["tables"]["summary"]} == set(SHAPES)


@pytest.mark.parametrize("size", [1, 8])
def test_the_bridge_joins_and_parts_two_halves(compare, script, freshet, tmp_path, size):
    spy = script("spy", f"""'{freshet.program}' "$@" && if [[ $1 == run ]]; then cp "${{@: -3:1}}" '{tmp_path}'; fi""")
    assert (
        compare("shapes", "--shapes", "bridge", "--sizes", size, "--batches", "4", "--algorithms", "wcc", program=spy)[
            0
        ]
        == 0
    )
    assert [line["wcc"]["components"] for line in read_stats(tmp_path / "stats.jsonl")] == [2, 1, 2, 1, 2]


def test_any_stats_are_drawn_and_their_name_stays_text(freshet, tmp_path):
    stats = tmp_path / "$\\bad{$.jsonl"
    run([freshet.program, "run", "wcc", ROOT / "samples/payments.txt", "--batch", "5", "--stats", stats])
    assert main(["plot", str(stats)]) == 0
    assert stats.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert "total_ms" in stats.with_suffix(".svg").read_text()


@pytest.mark.parametrize("content", [None, b"", b"1 2\n", b"{}", b"[1]", b'{"total_ms": 1}\n{"to', b"\xff\xfe"])
def test_plot_refuses_other_files_in_one_line(tmp_path, capsys, content):
    file = tmp_path / "stats.jsonl"
    if content is not None:
        file.write_bytes(content)
    assert main(["plot", str(file)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert str(file) in line


@pytest.mark.parametrize(
    "call",
    ["spark --window 0", "spark --window 1.5", "spark --every 2 --last", "spark --memory lots", "peers --peers gaps",
     "peers --algorithms bfs", "scaling --threads 1,,2", "shapes --scale nan", "spark edges.txt --shape web", ""],
)  # fmt: skip
def test_a_wrong_call_gets_one_line(capsys, call):
    with pytest.raises(SystemExit, match="2"):
        main(call.split())
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_text_in_csv_is_no_formula(tmp_path):
    Report("peers", {"input": {"name": "=1+1.txt"}}).save(tmp_path)
    assert "input.name,'=1+1.txt" in (tmp_path / "run.csv").read_text()
