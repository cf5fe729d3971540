"""RisGraph's `wcc_inc_batch`.

It slides a window over a file of edges as our stream does, in steps of as many deletions as insertions, up to
the end of the file. It prints only the mean time of a step, and the number of components after the last.
"""

from pathlib import Path

import numpy as np

from ..answers import ComponentCount
from ..workload import Workload
from . import stock
from .base import Job, Peer, Run


def write_edges(workload: Workload, added: int) -> tuple[Path, float]:
    """A file that ends after `added` insertions, and the share of it to load, which RisGraph rounds down."""
    path = workload.folder / "risgraph.bin"
    workload.edges[: workload.loaded + added].astype(np.uint64).tofile(path)
    return path, (workload.loaded + 0.5) / (workload.loaded + added)


def measure(job: Job) -> Run:
    binary = stock.program(job)
    pairs = (job.size + 1) // 2
    steps = max(1, job.size * job.batches // (2 * pairs))
    log = stock.launch(job, binary, *write_edges(job.workload, pairs * steps), pairs)
    unseen = job.workload.vertices - log.number(r"^\|V\|=#")
    return Run(
        load_ms=1e3 * (log.number("^read: #s") + log.number("^add: #s")),
        compute_ms=1e3 * log.number("^exec: #s"),
        batch_ms=[log.number("^wall_mean = # us") / 1e3 * job.size / (2 * pairs)],
        # The first count is the incremental one; a second follows a recomputation.
        answer=ComponentCount(int(log.number("^number of communities: #") + unseen)),
        answer_rows=2 * pairs * steps,
        version=stock.fingerprint(binary),
        method="Incremental, and loaded from binary ids. It prints only the mean time of a batch, so that stands for "
        "its median. It takes rows in pairs: an odd batch size is rounded up, and the time scaled back.",
        commands=[log.command],
    )


PEER = Peer(
    "RisGraph", ("wcc",), measure, "https://github.com/thu-pacman/RisGraph", ("PATH", "RisGraph's wcc_inc_batch")
)
