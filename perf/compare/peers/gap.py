"""GAP's `cc` and `pr`. They solve a fixed graph, so a batch costs a new build and a new solution."""

import functools
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..answers import Answer, ComponentCount, NoAnswer
from ..process import Failure
from . import stock
from .base import Job, Peer, Run

# Far more than any tolerance needs; its default of 20 would stop it short of some.
MAX_ROUNDS = 200
# It sums in single precision, which costs a hub's rank several digits.
SLACK = 0.01


@functools.lru_cache(maxsize=1)
def check_top_ranks(job: Job, binary: Path) -> Answer:
    """Runs `pr` until it converges, since the timed run's whole allowance may lie on one of the few ranks it prints."""
    log = stock.launch(job, binary, "-f", job.workload.base_file(), "-n", 1, "-a", "-t", 1e-9, "-i", MAX_ROUNDS)
    vertices = int(log.number("^Graph has # nodes"))
    top = log.numbers(r"^\d+:#$")
    rounds = stock.leaky_rounds(job.workload.alive(), vertices)
    expected = next(ranks for ranks, error in rounds if error < SLACK / 10 * np.sort(ranks)[-len(top)]) / vertices
    ids = map(int, re.findall(r"^(\d+):", log.text, re.MULTILINE))
    for vertex, rank, best in zip(ids, top, np.sort(expected)[::-1], strict=False):
        if not np.allclose(rank, [expected[vertex], best], rtol=SLACK, atol=0):
            raise Failure(
                f"GAP is wrong: it ranks vertex {vertex} at {rank:g}, but that vertex has {expected[vertex]:g} "
                f"and that place {best:g}; check how {binary} was built"
            )
    return NoAnswer(f"it prints only its top {len(top)} ranks; run to convergence, those are right within {SLACK:.0%}")


def component_count(job: Job, log: stock.Log) -> Answer:
    unseen = job.workload.vertices - log.number("^Graph has # nodes")
    return ComponentCount(int(log.number("^There are # components") + unseen))


def measure(job: Job) -> Run:
    wcc = job.algorithm == "wcc"
    binary = stock.program(job) / ("cc" if wcc else "pr")
    if not binary.is_file():
        raise Failure(f"{binary} is missing; give --gap the directory where GAP's cc and pr were built")
    options: list[str | float] = ["-n", 1, "-a"] if wcc else ["-n", 1, "-a", "-t", job.tolerance, "-i", MAX_ROUNDS]
    workload = job.workload
    first = stock.launch(job, binary, "-f", workload.base_file(), *options)
    changed = workload.edge_file(job.size // 2, workload.loaded + (job.size + 1) // 2)
    second = stock.launch(job, binary, "-f", changed, *options)

    def ms(log: stock.Log, *stages: str) -> float:
        return 1e3 * sum(log.number(f"^{stage} Time: +#") for stage in stages)

    return Run(
        load_ms=ms(first, "Read", "Build"),
        compute_ms=ms(first, "Trial"),
        batch_ms=[ms(second, "Build", "Trial")],
        # The ranks are checked once for all batch sizes.
        answer=component_count(job, second) if wcc else check_top_ranks(replace(job, size=0, batches=0), binary),
        answer_rows=job.size if wcc else 0,
        version=stock.fingerprint(binary),
        method="Builds the graph as it stands after the first batch, and solves it from nothing. "
        + ("Afforest." if wcc else f"Gauss-Seidel, until a round changes the ranks by under {job.tolerance:g}."),
        commands=[first.command, second.command],
    )


PEER = Peer(
    "GAP",
    ("wcc", "pagerank"),
    measure,
    "https://github.com/sbeamer/gapbs",
    ("DIR", "the directory that holds GAP's cc and pr"),
)
