"""Files that pyarrow wrote mean what the same rows mean as text."""

import random
import uuid
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

WINDOWS = "wcc --window 2d --slide 1d"


@pytest.mark.parametrize(
    ("kind", "ids"),
    [
        *[(f"int{bits}", [-(2 ** (bits - 1)), 0, 2 ** (bits - 1) - 1]) for bits in (8, 16, 32, 64)],
        *[(f"uint{bits}", [0, 1, 2**bits - 1]) for bits in (8, 16, 32, 64)],
        (pa.decimal128(9, 0), [-5, 0, 999999999]),
        (pa.decimal128(38, 0), [-(2**63), -129, 2**63, 2**64 - 1, -(2**63) - 1, 2**64]),
        (pa.decimal256(60, 0), [1, 10**59]),
        *[
            (kind, ["-7", "7", str(2**64 - 1), "-0", "007", str(2**64), "7.0", "é"])
            for kind in ("string", "large_string", "binary", pa.string_view(), pa.dictionary(pa.int8(), pa.string()))
        ],
        (pa.binary(2), ["12", "ab"]),
    ],
    ids=str,
)
def test_ids_come_back_in_order(program, kind, ids):
    program.write({"a": pa.array(ids, kind), "b": pa.array(ids[::-1], kind)})
    assert [row[0] for row in program.rows("wcc in.parquet")] == [str(one) for one in ids]


def test_an_integer_is_the_same_vertex_in_any_type(program):
    small = pa.array([Decimal(3), Decimal(4)], pa.decimal128(5, 0))
    program.write({"src": ["1", "3"], "dst": small}, store_decimal_as_integer=True)
    assert program.rows("wcc in.parquet") == [("1", "1"), ("3", "1"), ("4", "1")]


def test_uuids_are_spelt_as_usual(program):
    one = uuid.UUID("0123e567-e89b-12d3-a456-426614174000")
    program.write({"src": [1], "dst": pa.array([one.bytes], pa.uuid())})
    assert program.rows("wcc in.parquet")[1] == (str(one), "1")


@pytest.mark.parametrize("ids", [[1.0], [True], [[1]], [Decimal("1.5")], [date(2024, 3, 1)]], ids=str)
def test_other_types_are_no_ids(program, ids):
    program.write({"src": [1], "dst": ids})
    assert "cast it to integers or strings" in program.refusal("wcc in.parquet")


def test_roles_come_from_names_and_positions(program):
    program.write({"extra": [{"x": 1, "y": [2]}], "To": [2], "payer": [7], "From Node ID": [1]})
    assert b'Parquet edges; source in "From Node ID", target in "To"' in program.call("wcc in.parquet").stderr
    assert program.rows("wcc in.parquet") == [("1", "1"), ("2", "1")]
    assert program.rows("wcc in.parquet --columns src=payer,dst=4") == [("1", "1"), ("7", "1")]
    assert "no column is named" in program.refusal("wcc in.parquet --columns src=payee")
    assert "no column 9" in program.refusal("wcc in.parquet --columns src=9")
    assert "no weight column" in program.refusal("pagerank in.parquet --weighted")
    assert "no time column" in program.refusal(f"{WINDOWS} in.parquet")


def test_unclear_tables_are_refused(program):
    program.write({"a": [1], "b": [2], "c": [3]})
    assert "--columns src=1,dst=2" in program.refusal("wcc in.parquet")
    program.write({"a": [1]})
    assert "no column 2" in program.refusal("wcc in.parquet")
    program.write({"src": [1, 1], "dst": [2, 2], "kind": ["insert", "delete"]})
    assert "--columns op=3" in program.refusal("wcc in.parquet")
    assert program.rows("wcc in.parquet --columns op=3") == []
    program.write({"a": [1], "b": [2], "__index_level_0__": [9]})
    assert len(program.rows("wcc in.parquet")) == 2


def test_a_table_may_be_empty(program):
    program.write({"src": [], "dst": []})
    assert program.rows("pagerank in.parquet --weighted") == []


@pytest.mark.parametrize(
    "weights",
    [
        *[pa.array([3, 100], kind) for kind in ("int8", "uint32", "int64", "uint64")],
        *[pa.array([0.25, 100.5]).cast(kind) for kind in ("float16", "float32", "float64", "string")],
        *[pa.array([Decimal("0.1"), Decimal("100.07")], pa.decimal128(38, scale)) for scale in (2, 30)],
    ],
    ids=lambda weights: str(weights.type),
)
def test_weights_of_any_numeric_type(program, weights):
    program.write({"src": [1, 1], "dst": [2, 3], "weight": weights})
    distances = [float(row[1]) for row in program.rows("sssp in.parquet --source 1")]
    assert distances == [0, *map(float, weights.to_pylist())]


@pytest.mark.parametrize("ids", [[1, 2, 3, -4], ["a", "b", "c", "4"]], ids=str)
def test_updates_of_edges_and_vertices(program, ids):
    a, b, c, d = ids
    columns = {
        "op": ["add", "+", "INSERT", "a", "delete", "-", "+"],
        "src": [a, a, b, d, a, c, c],
        "dst": [b, b, c, None, b, None, "" if a == "a" else None],
        "weight": [1.0, 2.0, 3.0, None, None, None, None],
    }
    program.write(columns)
    program.write_text(columns)
    program.assert_like_text(f"sssp --source {a} --batch 1")


def test_vertex_lists(program):
    program.write({"src": [1], "dst": [2]})
    program.write({"age": [30, 40], "vertex": ["x", "7"]}, "vertices.parquet")
    assert [row[0] for row in program.rows("wcc in.parquet --vertices vertices.parquet")] == ["1", "2", "7", "x"]


MOMENTS = [datetime(2024, 3, 1) + timedelta(hours=hours) for hours in (0, 23, 24, 100)]
SECONDS = [int((moment - datetime(1970, 1, 1)).total_seconds()) for moment in MOMENTS]


@pytest.mark.parametrize(
    "times",
    [
        *[pa.array(MOMENTS, pa.timestamp(unit)) for unit in ("s", "ms", "us", "ns")],
        pa.array(MOMENTS, pa.timestamp("us", "Asia/Tokyo")),
        pa.array([moment.date() for moment in MOMENTS]),
        pa.array([moment.isoformat() for moment in MOMENTS]),
        pa.array([int(moment.strftime("%Y%m%d")) for moment in MOMENTS], "int32"),
        pa.array([1000 * second for second in SECONDS]),
        pa.array([second + 0.5 for second in SECONDS]),
        pa.array([Decimal(second) + Decimal("0.25") for second in SECONDS]),
    ],
    ids=lambda times: str(times.type),
)
@pytest.mark.parametrize("int96", [False, True])
def test_times_of_any_type(program, times, int96):
    edges = {"src": [1, 2, 3, 4], "dst": [2, 3, 4, 5]}
    program.write(edges | {"time": times}, use_deprecated_int96_timestamps=int96)
    program.write_text(edges | {"time": SECONDS})
    program.assert_like_text(WINDOWS)


@pytest.mark.parametrize("int96", [False, True])
def test_times_before_1970_are_rounded_down(program, int96):
    edges = {"src": [1, 2], "dst": [2, 3]}
    program.write(edges | {"time": pa.array([-1, 0], pa.timestamp("ns"))}, use_deprecated_int96_timestamps=int96)
    program.write_text(edges | {"time": [-1, 0]})
    program.assert_like_text(WINDOWS)


@pytest.mark.parametrize(
    ("threads", "spell", "options"),
    [
        (1, int, {"row_group_size": 100_001}),
        (2, "user{}".format, {"compression": "zstd", "data_page_version": "2.0"}),
        (6, int, {"use_dictionary": False, "column_encoding": {"src": "DELTA_BINARY_PACKED"}}),
        (6, "user{}".format, {"row_group_size": 400_000, "write_page_checksum": True}),
    ],
)
def test_large_files_in_any_layout(program, threads, spell, options):
    draw = random.Random(1)
    columns = {name: [spell(draw.randrange(500_000)) for _ in range(900_000)] for name in ("src", "dst")}
    program.write(columns, **options)
    program.write_text(columns)
    program.assert_like_text(f"wcc --batch 333333 --threads {threads}")


def test_long_ids_are_read_a_few_at_a_time(program):
    count = 40_000
    long = pa.DictionaryArray.from_arrays([row % 3 for row in range(count)], [letter * 3000 for letter in "abc"])
    program.write({"src": list(range(count)), "dst": long})
    rows = program.rows("wcc in.parquet --threads 4")
    assert rows[:count] == [(str(row), str(row % 3)) for row in range(count)]
