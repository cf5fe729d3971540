"""NetworKit. Its dynamic components win on single rows and lose on large batches, so they are a peer of their own."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..answers import Answer, Integers, Labels
from ..workload import read_plain
from .base import DAMPING, Job
from .packaged import Engine, milliseconds, packaged


def _pairs(edges: Integers) -> tuple[Integers, Integers]:
    return np.ascontiguousarray(edges[:, 0]), np.ascontiguousarray(edges[:, 1])


class Recomputing(Engine):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        import networkit

        self.networkit = networkit
        networkit.setNumberOfThreads(job.threads)
        self.directed = job.algorithm == "pagerank"
        self.method = "addEdges and removeEdge, then PageRank until it changes by less than the tolerance (L1)."

    def load(self, path: Path) -> None:
        vertices = self.job.workload.vertices
        if self.directed:
            self.graph = self.networkit.graphio.EdgeListReader("\t", 0, directed=True).read(str(path))
            self.graph.addNodes(vertices - self.graph.numberOfNodes())
        else:
            # The reader would merge an edge with its reverse, and then deleting one would delete both.
            self.graph = self.networkit.GraphFromCoo(_pairs(read_plain(path)), n=vertices)

    def tune(self) -> None:
        if not self.directed:
            ways = [
                self.networkit.components.ConnectedComponents,
                self.networkit.components.ParallelConnectedComponents,
            ]
            self.components = min(ways, key=lambda way: milliseconds(way(self.graph).run))
            self.method = f"addEdges and removeEdge, then {self.components.__name__}, the faster of its two ways."

    def compute(self) -> None:
        if self.directed:
            centrality = self.networkit.centrality
            sinks = centrality.SinkHandling.DistributeSinks
            self.result = centrality.PageRank(self.graph, DAMPING, self.job.tolerance, distributeSinks=sinks)
            self.result.norm = centrality.Norm.L1_NORM
        else:
            self.result = self.components(self.graph)
        self.result.run()

    def update(self, added: Integers, deleted: Integers) -> Callable[[], None]:
        additions, deletions = _pairs(added), deleted.tolist()

        def apply() -> None:
            if len(added):
                self.graph.addEdges(additions)
            for source, target in deletions:
                self.graph.removeEdge(source, target)
            self.compute()

        return apply

    def answer(self, alive: Integers) -> Answer:
        if self.job.algorithm == "pagerank":
            return self.ranks(np.array(self.result.scores()), alive)
        return Labels(np.array(self.result.getPartition().getVector()))


class Dynamic(Recomputing):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.directed = True
        self.method = "DynWeaklyConnectedComponents, told of each edge as the graph changes."

    def compute(self) -> None:
        self.result = self.networkit.components.DynWeaklyConnectedComponents(self.graph)
        self.result.run()

    def update(self, added: Integers, deleted: Integers) -> Callable[[], None]:
        event = self.networkit.dynamics.GraphEvent
        kinds = (self.graph.addEdge, event.EDGE_ADDITION, added), (self.graph.removeEdge, event.EDGE_REMOVAL, deleted)
        rows = [(change, u, v, event(kind, u, v, 1)) for change, kind, edges in kinds for u, v in edges.tolist()]

        # It searches the graph on each event, so the graph may not run ahead of the events.
        def apply() -> None:
            for change, source, target, news in rows:
                change(source, target)
                self.result.update(news)

        return apply


PEER = packaged("NetworKit", "networkit", Recomputing)
DYNAMIC = packaged("NetworKit dynamic", "networkit", Dynamic, ("wcc",))
