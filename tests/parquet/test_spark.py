"""Spark writes what Freshet reads, and reads what it writes."""

import os

import pyarrow.parquet as pq
import pytest

ROWS = range(3000)
EDGES = {
    "src": [f"user{row % 701}" for row in ROWS],
    "dst": [row * 7 % 1009 for row in ROWS],
    "weight": [row % 8 / 4 for row in ROWS],
    "time": [1_709_251_200 + 100 * row for row in ROWS],
}
QUERY = """
    SELECT concat('user', id % 701) AS src, CAST(id * 7 % 1009 AS DECIMAL(20, 0)) AS dst,
           CAST(id % 8 / 4 AS DECIMAL(10, 2)) AS weight, timestamp_seconds(1709251200 + 100 * id) AS time,
           array(id) AS notes, id DIV 1000 AS day, id % 2 AS shard
    FROM range(0, 3000, 1, 3)
"""
WINDOWS = "wcc --window 1d --slide 6h"


@pytest.fixture(scope="module")
def spark(has_arrow, tmp_path_factory):
    if not has_arrow:
        pytest.skip("this build has no Arrow")
    sql = pytest.importorskip("pyspark.sql")
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    yield session
    session.stop()


def test_a_part_with_int96_times(spark, program):
    spark.sql(QUERY).coalesce(1).write.parquet(str(program.folder / "edges"))
    (part,) = (program.folder / "edges").glob("part-*.parquet")
    assert pq.ParquetFile(part).schema.column(3).physical_type == "INT96"
    part.rename(program.folder / "in.parquet")
    program.write_text(EDGES)
    program.assert_like_text(WINDOWS)
    program.assert_like_text("sssp --source user1 --undirected")


@pytest.mark.parametrize("keys", [[], ["day", "shard"]], ids=["flat", "nested"])
def test_a_folder(spark, program, keys):
    spark.sql(QUERY).write.partitionBy(keys).parquet(str(program.folder / "edges"))
    assert (program.folder / "edges/_SUCCESS").exists()
    program.write_text(EDGES)
    program.assert_like_text(WINDOWS, parquet="edges")
    program.assert_like_text("sssp --source user1 --undirected", parquet="edges")


def test_spark_reads_a_result(spark, program):
    (program.folder / "in.txt").write_text("1 2\n3 x\n")
    program.output("bfs,wcc in.txt --source 1 --out out.parquet")
    rows = spark.read.parquet(str(program.folder / "out.parquet")).collect()
    assert [tuple(row) for row in rows] == [
        ("1", 0, None, 1),
        ("2", 1, 1, 1),
        ("3", None, None, 3),
        ("x", None, None, 3),
    ]
