"""DF-P, from the experiment that `main.cxx` of its repository runs.

That program loads 90% of a file and inserts the following rows in batches. It cannot delete, its tolerances are
fixed, and it prints no ranks. So it gets only the insertions of our batches, and the report says so.
"""

import math
import shutil
from pathlib import Path

from ..answers import NoAnswer
from ..process import Failure
from ..workload import Workload
from . import stock
from .base import Job, Peer, Run

# After every batch it also runs four other methods and a reference of up to 500 rounds.
MAX_BATCHES = 5
OPENING_LINES = 5
LINES_A_BATCH = 6
RESULT = r".*\} pagerankPruneDynamicFrontierOmp$"


def write_edges(workload: Workload, added: int) -> Path:
    """It makes vertices from 1 up, and gives each a loop. A first row makes vertex 0 like the others."""
    path = workload.folder / "dfp.txt"
    with path.open("wb") as file:
        file.write(b"0\t0\n")
        for part in workload.base_file(), workload.edge_file(workload.loaded, workload.loaded + added):
            with part.open("rb") as rows:
                shutil.copyfileobj(rows, file)
    return path


def shares(loaded: int, inserted: int) -> tuple[int, float]:
    """A row count of which 90% is `loaded`, and the share of it that is `inserted`. DF-P rounds both down."""
    rows = math.ceil((loaded + 0.05) / 0.9)
    return rows, (inserted + 0.5) / rows


def measure(job: Job) -> Run:
    binary, workload = stock.program(job), job.workload
    inserted = (job.size + 1) // 2
    batches = min(job.batches, MAX_BATCHES, workload.stream_rows // 2 // inserted)
    rows, share = shares(workload.loaded + 1, inserted)
    path = write_edges(workload, inserted * batches)
    lines = OPENING_LINES + LINES_A_BATCH * batches
    log = stock.launch(job, binary, path, workload.vertices - 1, rows, 0, share, lines=lines)
    times = log.numbers(r"-> \{#ms" + RESULT, batches)
    error = log.numbers("iter, # err" + RESULT, batches)[-1]

    held = int(log.numbers(r"size: # .*\(insertions=")[-1])
    expected = workload.loaded + inserted * batches + workload.vertices
    if held != expected:
        raise Failure(f"DF-P is wrong: it holds {held} edges and loops, not {expected}; check how {binary} was built")
    return Run(
        load_ms=None,
        compute_ms=None,
        batch_ms=times,
        answer=NoAnswer(
            f"it prints no ranks, and puts its own error at {error:.1e}; "
            "its times are for compute alone, on each batch's insertions only"
        ),
        answer_rows=0,
        version=stock.fingerprint(binary),
        method="Not the same work as Freshet's. It cannot delete, so it gets only a batch's insertions; "
        "updating its graph is not timed; it adds a loop to every vertex; and its tolerances are fixed "
        "(1e-10 a vertex, 1e-6 for frontier and pruning).",
        commands=[log.command],
    )


PEER = Peer(
    "DF-P",
    ("pagerank",),
    measure,
    "https://github.com/puzzlef/pagerank-openmp-dynamic",
    ("PATH", "the program built from DF-P's main.cxx"),
)
