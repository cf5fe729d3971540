"""GAP's `cc` and `pr`. They solve a fixed graph, so a batch costs a new build and a new solution."""

import functools
import math
import re

from ..answers import Answer, ComponentCount, NoAnswer, Reals
from ..process import Failure
from ..workload import Workload
from . import stock
from .base import Job, Peer, Run

# Far more than any tolerance needs; its default of 20 would stop it short of some.
MAX_ROUNDS = 200


@functools.lru_cache(maxsize=1)
def expected_ranks(workload: Workload, vertices: int, tolerance: float) -> Reals:
    """For the loaded graph, at GAP's scale."""
    rounds = stock.leaky_rounds(workload.alive(), vertices)
    return next(ranks for ranks, error in rounds if error < tolerance * vertices) / vertices


def check_top_ranks(job: Job, log: stock.Log) -> Answer:
    # It computes in single precision, and its tolerance bounds the last change, not the error.
    slack = 100 * max(job.tolerance, 1e-5)
    expected = expected_ranks(job.workload, int(log.number("^Graph has # nodes")), slack / 100)
    top = log.numbers(r"^\d+:#$")
    ids = map(int, re.findall(r"^(\d+):", log.text, re.MULTILINE))
    for vertex, rank, best in zip(ids, top, sorted(expected, reverse=True), strict=False):
        if not (math.isclose(rank, expected[vertex], rel_tol=slack) and math.isclose(rank, best, rel_tol=slack)):
            raise Failure(
                f"GAP is wrong: it ranks vertex {vertex} at {rank:g}, but that vertex has {expected[vertex]:g} "
                f"and that place {best:g}; check how {log.program} was built"
            )
    return NoAnswer(f"it prints only its top {len(top)} ranks; those are within {slack:.1%} of a power iteration's")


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
        answer=component_count(job, second) if wcc else check_top_ranks(job, first),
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
