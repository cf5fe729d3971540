"""What an engine can say about its result.

Arrays are indexed by dense id and cover every id of the workload. An id that no edge touches counts as a
vertex on its own; the checks leave such ids out, and normalise the ranks of the others.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]


@dataclass(frozen=True)
class Labels:
    """Any numbers that are equal exactly within a component."""

    values: Integers
    smallest: bool = False
    """Promises more: each label is its component's smallest id, and an id without an edge has -1."""


@dataclass(frozen=True)
class Ranks:
    """Ranks at any scale. Once they add up to 1, their errors must add up to at most `bound`."""

    values: Reals
    bound: float


@dataclass(frozen=True)
class ComponentCount:
    """The number of components among all ids, those without an edge included."""

    value: int


@dataclass(frozen=True)
class NoAnswer:
    """The report says that the result is unchecked, and gives this reason."""

    reason: str


Answer = Labels | Ranks | ComponentCount | NoAnswer
