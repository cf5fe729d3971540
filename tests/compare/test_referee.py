import numpy as np
import pytest

from compare.answers import ComponentCount, Labels, NoAnswer, Ranks
from compare.referee import Referee, judge

# Components {0, 1, 2} and {4, 5}. No edge touches 3.
REFEREE = Referee(np.array([[1, 0], [1, 2], [5, 4]]), 6, 1e-6)
# Ranks up to scale, from x = 1 + 0.85 * (what flows in).
RANKS = np.array([1.425, 1, 1.425, 0, 1.85, 1])


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (Labels(np.array([7, 7, 7, 7, 2, 2])), True),
        (Labels(np.array([7, 7, 8, 9, 2, 2])), False),
        (Labels(np.array([7, 7, 7, 9, 7, 7])), False),
        (Labels(np.array([7, 7, 2, 9, 2, 2])), False),
        (Labels(np.array([7, 7, 7])), False),
        (Labels(np.array([0, 0, 0, -1, 4, 4]), smallest=True), True),
        (Labels(np.array([0, 0, 0, -1, 5, 5]), smallest=True), False),
        (Labels(np.array([0, 0, 0, 3, 4, 4]), smallest=True), False),
        (ComponentCount(3), True),
        (ComponentCount(2), False),
        (Ranks(RANKS, 1), False),
        (NoAnswer("it prints none"), None),
    ],
)
def test_components_must_be_the_same_partition(answer, right):
    assert judge(answer, REFEREE.labels).right is right


@pytest.mark.parametrize(
    ("ranks", "right"),
    [
        (RANKS, True),
        (RANKS * 40, True),
        (RANKS + np.eye(6)[3], True),
        (RANKS + np.eye(6)[0] / 1e4, False),
        (RANKS * np.nan, False),
        (RANKS * 0, False),
    ],
)
def test_ranks_must_be_within_their_bound_at_any_scale(ranks, right):
    assert judge(Ranks(ranks, 1e-6), REFEREE.ranks).right is right


def test_spark_gets_the_fewest_rounds_that_are_accurate():
    # On a path, each round settles one more vertex.
    path = np.column_stack([np.arange(6), np.arange(1, 7)])
    assert Referee(path, 7, 1e-6).rounds_needed() == 7
