"""igraph, which has no incremental algorithms."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..answers import Answer, Integers, Labels, Ranks
from .base import DAMPING, Job
from .packaged import Engine, packaged


class Igraph(Engine):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        import igraph

        self.igraph = igraph
        call = "connected_components" if job.algorithm == "wcc" else "pagerank, by PRPACK, whose accuracy is fixed"
        self.method = f"add_edges and delete_edges, then {call}."

    def load(self, path: Path) -> None:
        self.graph = self.igraph.Graph.Read_Edgelist(str(path), directed=True)
        self.graph.add_vertices(self.job.workload.vertices - self.graph.vcount())

    def compute(self) -> None:
        if self.job.algorithm == "wcc":
            # The base class returns the labels without wrapping them in a clustering.
            self.result = self.igraph.GraphBase.connected_components(self.graph, "weak")
        else:
            self.result = self.graph.pagerank(damping=DAMPING)

    def update(self, added: Integers, deleted: Integers) -> Callable[[], None]:
        additions, deletions = added.tolist(), deleted.tolist()

        # Either call rebuilds the whole index.
        def apply() -> None:
            if additions:
                self.graph.add_edges(additions)
            if deletions:
                self.graph.delete_edges(self.graph.get_eids(deletions))
            self.compute()

        return apply

    def answer(self, alive: Integers) -> Answer:
        values = np.array(self.result)
        return Labels(values) if self.job.algorithm == "wcc" else Ranks(values, self.job.tolerance)


PEER = packaged("igraph", "igraph", Igraph)
