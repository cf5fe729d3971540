"""Malformed rows and damaged files end in a message."""

import random

import pyarrow as pa
import pytest

GOOD = {"op": "+", "src": "a", "dst": "b", "weight": 1.0, "time": "2024-03-01"}


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("src", None, 'the source in "src" is null; fix the row or pass --skip-bad-rows'),
        ("src", "", "is empty"),
        ("src", "a\0b", "zero byte"),
        pytest.param("dst", "x" * 2**20, "has 1048576 bytes", id="long"),
        ("dst", None, 'the target in "dst" is null'),
        ("op", None, "is null"),
        ("op", "update", '"update", and not'),
        ("weight", None, "is null"),
        ("weight", -1.0, "is negative"),
        ("weight", float("nan"), "is not a finite number"),
        ("time", None, "is null"),
        ("time", "01/03/2024", 'time "01/03/2024"'),
    ],
)
def test_a_bad_cell_is_refused_by_its_row(program, column, cell, cause):
    program.write(pa.Table.from_pylist([GOOD] * 4 + [GOOD | {column: cell}, GOOD]), row_group_size=3)
    message = program.refusal("sssp in.parquet --source a --window 1d --slide 1d")
    assert "in.parquet:5: " in message
    assert cause in message


@pytest.mark.parametrize("threads", [1, 6])
def test_rows_before_a_null_are_taken(program, threads):
    program.write({"src": [1] * 700_000, "dst": [2] * 600_000 + [None] + [2] * 99_999})
    message = program.refusal(f"wcc in.parquet --batch 100k --stats stats.jsonl --threads {threads}")
    assert "in.parquet:600001: " in message
    assert len((program.folder / "stats.jsonl").read_text().splitlines()) == 6


def test_bad_rows_can_be_skipped(program):
    program.write({"src": [1, None, 3, -5, 7], "dst": ["a", "b", None, "c", ""], "weight": [1, 2, 3, 4, 5]})
    outcome = program.call("sssp in.parquet --source=-5 --skip-bad-rows")
    assert outcome.stdout.decode().splitlines()[1:] == ["-5\t0\t", "1\tinf\t", "a\tinf\t", "c\t4\t-5"]
    assert b"in.parquet:2: " in outcome.stderr


def test_unused_columns_are_not_judged(program):
    program.write({"src": [1], "dst": [2], "weight": [True], "time": [None]})
    assert len(program.rows("wcc in.parquet")) == 2
    assert "booleans" in program.refusal("sssp in.parquet --source 1")


def test_a_time_out_of_range(program):
    program.write({"src": [1], "dst": [2], "time": pa.array([2**62], pa.timestamp("ms"))})
    assert "31,000 years" in program.refusal("wcc in.parquet --window 1d --slide 1d")


def test_a_pipe_is_refused(program):
    program.write({"src": [1], "dst": [2]})
    assert "Parquet" in program.refusal("wcc -", input=(program.folder / "in.parquet").read_bytes())


def test_a_truncated_file_is_refused(program):
    program.write({"src": [1, 2], "dst": [2, 3]})
    whole = (program.folder / "in.parquet").read_bytes()
    huge_footer = whole[:-8] + b"\xff\xff\xff\x7fPAR1"
    for content in (whole[:8], whole[: len(whole) // 2], whole[:-1], huge_footer):
        (program.folder / "in.parquet").write_bytes(content)
        assert "check that the file is whole" in program.refusal("wcc in.parquet")


def test_a_page_that_fails_its_checksum_is_refused(program):
    program.write({"src": ["alpha"], "dst": ["beta"]}, compression="none", write_page_checksum=True)
    path = program.folder / "in.parquet"
    path.write_bytes(path.read_bytes().replace(b"alpha", b"alphx"))
    assert "checksum" in program.refusal("wcc in.parquet")


@pytest.mark.parametrize("seed", range(4))
def test_damage_never_crashes(program, seed):
    draw = random.Random(seed)
    columns = {
        "op": ["+"] * 40,
        "src": [f"v{draw.randrange(9)}" for _ in range(40)],
        "dst": [draw.choice([None, 1, 2**40]) for _ in range(40)],
    }
    version = ["1.0", "2.0"][seed % 2]
    program.write(columns, compression="none", data_page_version=version, use_dictionary=seed < 2, store_schema=False)
    whole = (program.folder / "in.parquet").read_bytes()
    for _ in range(40):
        place = draw.randrange(5, len(whole) - 8)
        patch = draw.choice([draw.randbytes(1), b"\xfe\xff\xff\xff\x07"])
        (program.folder / "in.parquet").write_bytes(whole[:place] + patch + whole[place + len(patch) :])
        outcome = program.call("wcc in.parquet")
        assert outcome.returncode == 0 or (outcome.returncode == 1 and b"in.parquet" in outcome.stderr), (place, patch)
