"""One graph in each input format, read by Freshet and by pyarrow; and its results in each output format."""

import gzip
import shutil
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from ..answers import Integers
from ..bench import Bench
from ..freshet import read_stats
from ..peers.packaged import milliseconds
from ..process import Failure, run, say
from ..referee import Verdict
from ..workload import write_columns, write_rows

Reader = Callable[[Path], object]
RESULT_ROWS = 5_000_000


def _text(*parts: object) -> pa.Array:
    """Joins strings and arrays of numbers, row by row."""
    return pc.binary_join_element_wise(*(p if isinstance(p, str) else pa.array(p).cast(pa.string()) for p in parts), "")


def _write_lines(path: Path, head: str, lines: pa.Array) -> Path:
    lines = pc.binary_join_element_wise(lines, "\n", "")
    with path.open("wb") as file:
        file.write(head.encode())
        file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])
    return path


def _table(path: Path, separator: str = "\t", skip: int = 0) -> object:
    reading = pyarrow.csv.ReadOptions(autogenerate_column_names=True, skip_rows=skip)
    return pyarrow.csv.read_csv(path, reading, pyarrow.csv.ParseOptions(delimiter=separator))


def _inflate(path: Path) -> None:
    unpacker = zlib.decompressobj(wbits=31)
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            unpacker.decompress(block)


def _inputs(folder: Path, edges: Integers, vertices: int) -> Iterator[tuple[str, Path, dict[str, Reader]]]:
    """Each file is made when it is asked for. Its peers are named."""
    sources, targets = edges[:, 0], edges[:, 1]
    plain = write_rows(folder / "plain.tsv", edges)
    with plain.open("rb") as text, gzip.open(folder / "plain.tsv.gz", "wb", compresslevel=4) as packed:
        shutil.copyfileobj(text, packed)
    yield "integer text", plain, {"pyarrow": _table}
    yield "gzip", folder / "plain.tsv.gz", {"pyarrow": _table, "zlib alone": _inflate}

    names = {"src": _text("user", sources), "dst": _text("user", targets)}
    commas: dict[str, Reader] = {"pyarrow": partial(_table, separator=",", skip=1)}
    yield "text ids", write_columns(folder / "names.tsv", names), {"pyarrow": _table}
    quoted = _text('"User, ', sources, '","User, ', targets, '"')
    yield "quoted CSV", _write_lines(folder / "quoted.csv", "src,dst\n", quoted), commas
    objects = _text('{"src":', sources, ',"dst":', targets, "}")
    yield "JSON Lines", _write_lines(folder / "rows.jsonl", "", objects), {"pyarrow": pyarrow.json.read_json}

    banner = f"%%MatrixMarket matrix coordinate pattern general\n{vertices} {vertices} {len(edges)}\n"
    matrix = _write_lines(folder / "matrix.mtx", banner, _text(sources + 1, " ", targets + 1))
    yield "Matrix Market", matrix, {"pyarrow": partial(_table, separator=" ", skip=2)}
    order = np.argsort(sources, kind="stable")
    numbers = np.concatenate([np.searchsorted(sources[order], np.arange(vertices)), targets[order]])
    ligra = _write_lines(folder / "graph.adj", f"AdjacencyGraph\n{vertices}\n{len(edges)}\n", _text(numbers))
    yield "Ligra", ligra, {"pyarrow": partial(_table, skip=3)}

    for kind, columns in {"integer": {"src": sources, "dst": targets}, "text": names}.items():
        pyarrow.parquet.write_table(pa.table(columns), folder / "rows.parquet")
        yield f"Parquet, {kind} ids", folder / "rows.parquet", {"pyarrow": pyarrow.parquet.read_table}


def _run(bench: Bench, algorithm: str, *arguments: object) -> None:
    options = bench.options
    words = [bench.freshet.program, "run", algorithm, *arguments, "--threads", options.threads, "--quiet"]
    run([str(word) for word in words], timeout=options.timeout)


def _measure_input(bench: Bench, name: str, path: Path, peers: dict[str, Reader], rows: int) -> None:
    report, stats = bench.report, bench.scratch / "stats.jsonl"
    for _ in range(bench.options.repeats):
        process_ms = milliseconds(partial(_run, bench, "wcc", path, "--top", 1, "--stats", stats))
        batch = read_stats(stats)[0]
        report.check("Freshet", "wcc", name, Verdict(batch["edges"] == rows, f"{batch['edges']:,} of {rows:,} edges"))
        # Unpacking goes on while the graph takes the rows, so only the whole process shows its time.
        report.add([process_ms if path.suffix == ".gz" else batch["read_ms"]], input=name, reader="Freshet")
        for peer, read in peers.items():
            report.add([milliseconds(partial(read, path))], input=name, reader=peer)
    ours = report.select(input=name, reader="Freshet")[0]["median_ms"]
    for peer in peers:
        theirs = report.select(input=name, reader=peer)[0]["median_ms"]
        speed = rows / ours / 1000
        report.tabulate("reading", input=name, million_rows_a_second=speed, peer=peer, times_faster=theirs / ours)


def _measure_output(bench: Bench, edges: Path, suffix: str) -> None:
    """What a whole table adds to a run that writes one row."""
    report, table = bench.report, bench.scratch / f"table.{suffix}"
    for _ in range(bench.options.repeats):
        short = milliseconds(partial(_run, bench, "wcc", edges, "--out", table, "--top", 1))
        report.add([milliseconds(partial(_run, bench, "wcc", edges, "--out", table)) - short], output=suffix)
    report.tabulate("writing", output=suffix, ms=report.median(output=suffix))


def _unless_arrow_is_missing(name: str, measure: Callable[[], None]) -> None:
    try:
        measure()
    except Failure as failure:
        if "environment.yml" not in str(failure):
            raise
        say(f"leaving out {name}, since this build has no Arrow")


def compare(bench: Bench) -> None:
    pa.set_cpu_count(bench.options.threads)
    workload = bench.workload()
    edges = np.array(workload.edges)
    for name, path, peers in _inputs(bench.scratch, edges, workload.vertices):
        say(f"reading {name}")
        _unless_arrow_is_missing(name, partial(_measure_input, bench, name, path, peers, len(edges)))
        path.unlink()
    # Pairs of vertices: many rows of results for little computing.
    pairs = write_rows(bench.scratch / "pairs.tsv", np.arange(2 * min(len(edges), RESULT_ROWS // 2)).reshape(-1, 2))
    for suffix in ["tsv", "csv", "jsonl", "parquet"]:
        _unless_arrow_is_missing(suffix, partial(_measure_output, bench, pairs, suffix))
