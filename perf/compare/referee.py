"""Judges answers by SciPy's components and a plain power iteration, so that a wrong one has a known owner."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .answers import Answer, ComponentCount, Integers, Labels, NoAnswer, Ranks, Reals
from .peers.base import DAMPING


@dataclass(frozen=True)
class Verdict:
    right: bool | None
    """None if there was nothing to check."""
    detail: str


def judge(answer: Answer, truth: Labels | Ranks) -> Verdict:
    """In `truth`, an id without an edge has the label -1 or the rank 0."""
    if isinstance(answer, NoAnswer):
        return Verdict(None, answer.reason)
    if not isinstance(answer, ComponentCount) and len(answer.values) != len(truth.values):
        return Verdict(False, f"{len(answer.values):,} values for {len(truth.values):,} ids")
    match answer, truth:
        case ComponentCount(count), Labels(labels):
            expected = count_components(labels) + np.count_nonzero(labels < 0)
            return Verdict(bool(count == expected), f"only a count: {count:,} components, expected {expected:,}")
        case Labels(given, smallest), Labels(labels):
            alive = np.flatnonzero(labels >= 0)
            if not smallest:
                _, first, group = np.unique(given[alive], return_index=True, return_inverse=True)
                given, labels = alive[first][group], labels[alive]
            wrong = np.count_nonzero(given != labels)
            return Verdict(not wrong, f"{wrong:,} of {len(alive):,} labels differ")
        case Ranks(ranks, bound), Ranks(expected_ranks, slack):
            error = distance(ranks, expected_ranks)
            return Verdict(error <= bound + slack, f"total error {error:.2g}, allowed {bound + slack:.2g}")
    return Verdict(False, "the answer is of another algorithm")


def count_components(labels: Integers) -> int:
    return len(np.unique(labels[labels >= 0]))


def distance(ranks: Reals, truth: Reals) -> float:
    """The sum of the errors, once the ranks of the vertices with an edge add up to 1."""
    alive = truth > 0
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(np.abs(ranks[alive] / ranks[alive].sum() - truth[alive]).sum())


@dataclass
class Referee:
    edges: Integers
    vertices: int
    tolerance: float

    def truth(self, algorithm: str) -> Labels | Ranks:
        return self.labels if algorithm == "wcc" else self.ranks

    @cached_property
    def alive(self) -> NDArray[np.bool_]:
        return np.bincount(self.edges.ravel(), minlength=self.vertices) > 0

    @cached_property
    def labels(self) -> Labels:
        _, groups = connected_components(self._matrix(np.ones(len(self.edges))), directed=False)
        _, smallest = np.unique(groups, return_index=True)
        return Labels(np.where(self.alive, smallest[groups], -1), smallest=True)

    @cached_property
    def ranks(self) -> Ranks:
        """A step shrinks the error by the damping, so the last change bounds what is left."""
        steps = itertools.pairwise(self._steps(keep_total=True))
        while True:
            before, after = next(steps)
            bound = float(np.abs(after - before).sum()) * DAMPING / (1 - DAMPING)
            if bound <= self.tolerance / 100:
                return Ranks(after, bound)

    def rounds_needed(self) -> int:
        """The fewest rounds of GraphX's `staticPageRank` that come within the tolerance.

        It starts from equal ranks, loses the rank of vertices that no edge leaves, and rescales at the end.
        """
        truth = self.ranks.values
        steps = enumerate(self._steps(keep_total=False))
        return next(rounds for rounds, ranks in steps if rounds and distance(ranks, truth) <= self.tolerance)

    def _steps(self, keep_total: bool) -> Iterator[Reals]:
        sources = self.edges[:, 0]
        links = self._matrix(DAMPING / np.bincount(sources)[sources])
        ranks = jumps = self.alive / np.count_nonzero(self.alive)
        while True:
            yield ranks
            followed = links @ ranks
            ranks = followed + jumps * (1 - (followed.sum() if keep_total else DAMPING))

    def _matrix(self, weights: Reals) -> coo_array:
        sources, targets = (self.edges[:, column].astype(np.int32) for column in (0, 1))
        return coo_array((weights, (targets, sources)), shape=(self.vertices, self.vertices))
