"""GraphBolt's `PageRank`, at its defaults: ten rounds, in which a change under a threshold is not passed on."""

import itertools
import os
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..answers import Integers, Ranks
from ..process import Failure
from ..workload import Workload
from . import stock
from .base import DAMPING, Job, Peer, Run

ROUNDS = 10
THRESHOLD = 0.01
# To give any ranks, it must print all of them after every batch, which takes longer than the batch.
MAX_BATCHES = 20
STAGES = ("Edge deletion time", "Edge addition time", "Finished batch")


def adjacency_file(workload: Workload) -> Path:
    """The loaded graph as an `AdjacencyGraph`: two counts, each vertex's offset, and then the targets."""
    path = workload.folder / "graphbolt.adj"
    if not path.exists():
        edges, vertices = workload.alive(), workload.vertices
        degrees = np.bincount(edges[:, 0], minlength=vertices)
        targets = np.sort(edges[:, 0] * vertices + edges[:, 1]) % vertices
        numbers = np.concatenate([[vertices, len(edges)], np.cumsum(degrees) - degrees, targets])
        with path.open("wb") as file:
            file.write(b"AdjacencyGraph\n")
            pyarrow.csv.write_csv(pa.table({"number": numbers}), file, pyarrow.csv.WriteOptions(include_header=False))
    return path


def write_stream(path: Path, workload: Workload, rows: int) -> Path:
    """Our update rows, with `a` for `+` and `d` for `-`."""
    path.write_bytes(workload.update_file(rows).read_bytes().translate(bytes.maketrans(b"+-\t", b"ad ")))
    return path


def read_ranks(path: Path, edges: Integers, vertices: int) -> Ranks:
    """Reads rows of `id in-degree out-degree rank`, whose degrees must be those of `edges`."""
    try:
        table = np.loadtxt(path, ndmin=2)
    except (OSError, ValueError):
        raise Failure(f"GraphBolt left no readable ranks in {path}; check that the disk has room") from None
    degrees = np.column_stack([np.bincount(edges[:, end], minlength=vertices) for end in (1, 0)])
    if not np.array_equal(table[:, 1:3], degrees):
        raise Failure("GraphBolt is wrong: its degrees are not the graph's; check how it was built")
    # It promises no accuracy. Allow what stopping early costs exact rounds, and a threshold a vertex a round.
    exact, early = next(itertools.islice(stock.leaky_rounds(edges, vertices), ROUNDS, None))
    touched = degrees.any(axis=1)
    allowed = early + THRESHOLD * touched.sum() / (1 - DAMPING)
    return Ranks(table[:, 3], float(2 * allowed / exact[touched].sum()))


def measure(job: Job) -> Run:
    binary, workload = stock.program(job), job.workload
    batches = min(job.batches, MAX_BATCHES)
    rows = job.size * batches
    with tempfile.TemporaryDirectory(dir=workload.folder) as name:
        folder = Path(name)
        for batch in range(batches):
            (folder / f"ranks{batch}").symlink_to(os.devnull)
        options: dict[str, Path | float] = {
            "-nWorkers": job.threads,
            "-maxIters": ROUNDS,
            "-epsilon": THRESHOLD,
            "-nEdges": job.size,
            "-numberOfUpdateBatches": batches,
            "-streamPath": write_stream(folder / "stream.txt", workload, rows),
            "-outputFile": folder / "ranks",
        }
        words = [word for option in options.items() for word in option]
        log = stock.launch(job, binary, "-fixedBatchSize", *words, adjacency_file(workload))
        stages = [log.numbers(f"^{stage} : #", batches) for stage in STAGES]
        ranks = read_ranks(folder / f"ranks{batches}", workload.alive(rows), workload.vertices)
    return Run(
        load_ms=None,
        compute_ms=1e3 * log.number("^Initial graph processing : #"),
        batch_ms=[1e3 * sum(seconds) for seconds in zip(*stages, strict=True)],
        answer=ranks,
        answer_rows=rows,
        version=stock.fingerprint(binary),
        method=f"Incremental, at its defaults of {ROUNDS} rounds and a threshold of {THRESHOLD:g}, "
        "which aim at no stated error. Reading and sorting a batch are not timed.",
        commands=[log.command],
    )


PEER = Peer(
    "GraphBolt", ("pagerank",), measure, "https://github.com/pdclab/graphbolt", ("PATH", "GraphBolt's PageRank")
)
