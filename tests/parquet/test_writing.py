"""What Freshet writes, as pyarrow reads it."""

import math

import pyarrow as pa
import pytest


def write_edges(program, text):
    (program.folder / "in.txt").write_bytes(text)


@pytest.mark.parametrize(
    ("edges", "kind", "ids"),
    [
        (b"", "int64", []),
        (b"-9223372036854775808 9223372036854775807", "int64", [-(2**63), 2**63 - 1]),
        (b"1 18446744073709551615", "uint64", [1, 2**64 - 1]),
        (b"-1 18446744073709551615", "string", ["-1", str(2**64 - 1)]),
        ('7 007\n7 "=é\t""\n"'.encode(), "string", ["7", "007", '=é\t"\n']),
        (b"1 caf\xe9", "binary", [b"1", b"caf\xe9"]),
        (b"1 \xed\xa0\x80", "binary", [b"1", b"\xed\xa0\x80"]),
    ],
)
def test_ids_get_the_type_that_holds_them_all(program, edges, kind, ids):
    write_edges(program, edges)
    program.output("wcc in.txt --no-header --separator space --out out.parquet")
    column = program.read("out.parquet")["vertex"]
    assert (str(column.type), column.to_pylist()) == (kind, ids)
    again = program.output("wcc out.parquet")
    assert again == program.output("wcc in.txt --no-header --separator space")


def test_text_in_the_last_piece_makes_the_whole_column_text(program):
    count = 1_200_000
    program.write({"src": pa.array([*map(str, range(count)), "z"]), "dst": [0] * (count + 1)})
    program.output("wcc in.parquet --out out.parquet")
    table = program.read("out.parquet")
    assert table["vertex"].equals(program.read("in.parquet")["src"])
    assert table["component"].unique().to_pylist() == [0]


def test_reals_are_exact_and_what_is_missing_is_null(program):
    write_edges(program, b"1 2 0.1\n3 1 5\n")
    program.output("bfs,sssp,pagerank in.txt --source 1 --out out.parquet")
    table = program.read("out.parquet").to_pydict()
    assert table["hops"] == [0, 1, None]
    assert table["distance"] == [0, 0.1, math.inf]
    assert table["pagerank"] == [float(row[-1]) for row in program.rows("pagerank in.txt")]
    program.output("bfs in.txt --source 1 --out out.parquet")
    assert program.read("out.parquet")["parent"].to_pylist() == [None, 1, None]


@pytest.mark.parametrize(("count", "batch"), [(5000, 1), (600_000, 70_000)])
def test_a_log_has_string_ids_and_the_rows_of_a_text_log(program, count, batch):
    write_edges(program, b"".join(b"%d %d\n" % (2 * i, 2 * i + 1) for i in range(count)) + b"0 z\n")
    for name in ("log.parquet", "log.tsv"):
        program.output(f"wcc in.txt --batch {batch} --changes {name}")
    table = program.read("log.parquet")
    assert [str(kind) for kind in table.schema.types] == ["int64", "string", "string", "string"]
    lines = ["\t".join(map(str, row)) for row in zip(*table.to_pydict().values(), strict=True)]
    same = lines == (program.folder / "log.tsv").read_text().splitlines()[1:]
    assert same


def test_a_log_refuses_text_that_is_not_utf8(program):
    write_edges(program, b"1 2\n1 caf\xe9\n")
    assert "not UTF-8" in program.refusal("wcc in.txt --changes log.parquet")


def test_a_failed_run_leaves_older_files(program):
    write_edges(program, b"1 2\n" * 300 + b"3\n")
    for name in ("out.parquet", "log.parquet"):
        (program.folder / name).write_text("old")
    program.refusal("wcc in.txt --batch 10 --out out.parquet --changes log.parquet")
    assert sorted(path.name for path in program.folder.iterdir()) == ["in.txt", "log.parquet", "out.parquet"]
    assert {path.read_text() for path in program.folder.glob("*.parquet")} == {"old"}
