"""The inputs of `compare shapes`. Each shape yields its streams, whose files it writes into a folder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from .answers import Integers
from .bench import Bench
from .freshet import SIZES, size_of
from .workload import Workload, read_plain, write_rows

HUB_DEGREE = 10_000_000
WINDOW = 500_000


@dataclass(frozen=True)
class Stream:
    rows: Path
    size: int
    vertices: int
    base: Path | None = None
    """Without one, `rows` is a graph that arrives in windows."""


def _window(bench: Bench) -> int:
    return int(bench.options.window or max(1, round(WINDOW * bench.options.scale)))


def _generated(shape: str, bench: Bench, folder: Path, delete: str = "oldest") -> Iterator[Stream]:
    vertices, edges = size = size_of(shape, bench.options.scale)
    graph = bench.generate(folder / "graph.txt", shape, size)
    if delete == "oldest":
        yield Stream(graph, _window(bench), vertices)
    for rows, count in bench.batch_counts(edges).items():
        updates = bench.generate(folder / "updates.txt", shape, size, "--updates", rows * count, "--delete", delete)
        yield Stream(updates, rows, vertices, graph)


def _edges(bench: Bench, folder: Path, shape: str, size: tuple[int, int]) -> Integers:
    return read_plain(bench.generate(folder / "graph.txt", shape, size))


def _replayed(bench: Bench, workload: Workload) -> Iterator[Stream]:
    yield Stream(workload.edge_file(), _window(bench), workload.vertices)
    for rows, count in bench.batch_counts(workload.stream_rows).items():
        yield Stream(workload.update_file(rows * count), rows, workload.vertices, workload.base_file())


def _sorted(bench: Bench, folder: Path) -> Iterator[Stream]:
    """As SNAP's files are, so that a batch holds all the edges of a few vertices."""
    edges = _edges(bench, folder, "social", size_of("social", bench.options.scale))
    edges = np.column_stack(np.divmod(np.sort(edges[:, 0] << 32 | edges[:, 1]), 1 << 32))
    return _replayed(bench, Workload.create(folder, "sorted", edges))


def _hub(bench: Bench, folder: Path) -> Iterator[Stream]:
    """A star whose spokes point either way, with one edge among the leaves for every four spokes."""
    # The loaded 90% have the full degree.
    leaves = round(HUB_DEGREE * bench.options.scale / 0.9)
    random = np.random.default_rng(bench.options.seed)
    spokes = random.permuted(np.column_stack([np.arange(leaves), np.full(leaves, leaves)]), axis=1)
    edges = np.concatenate([spokes, _edges(bench, folder, "sparse", (leaves, leaves // 4))])
    return _replayed(bench, Workload.create(folder, "hub", edges[random.permutation(len(edges))]))


def _bridge(bench: Bench, folder: Path) -> Iterator[Stream]:
    """Two equal social graphs. The last row of each batch adds or deletes the one edge between them."""
    size = size_of("social", bench.options.scale / 2)
    half = _edges(bench, folder, "social", size)
    busiest = np.bincount(half[:, 0]).argmax()
    workload = Workload.create(folder, "bridge", np.hstack([half, half + size[0]]).reshape(-1, 2))
    for rows, count in bench.batch_counts(workload.stream_rows).items():
        edges, deletes = workload.updates((rows - 1) * count)
        places = np.arange(1, count + 1) * (rows - 1)
        edges = np.insert(edges, places, [busiest, busiest + size[0]], axis=0)
        updates = write_rows(folder / "updates.txt", edges, np.insert(deletes, places, np.arange(count) % 2))
        yield Stream(updates, rows, workload.vertices, workload.base_file())


SHAPES: dict[str, Callable[[Bench, Path], Iterator[Stream]]] = {
    **{shape: partial(_generated, shape) for shape in SIZES},
    "sorted": _sorted,
    "random-deletions": partial(_generated, "social", delete="random"),
    "hub": _hub,
    "bridge": _bridge,
}
