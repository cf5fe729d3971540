"""The inputs written for the peers that users build, and the reading of their output. No peer is needed."""

import itertools

import numpy as np
import pytest

from compare.answers import ComponentCount, NoAnswer
from compare.peers import dfp, gap, graphbolt, risgraph, stock
from compare.peers.base import Job
from compare.process import Failure
from compare.workload import Workload

# A ring of 18 is loaded. The stream adds the last two edges, and vertex 18 never has one.
EDGES = np.array([*((v, (v + 1) % 18) for v in range(18)), (0, 9), (19, 3)])


@pytest.fixture
def workload(tmp_path):
    return Workload.create(tmp_path, "ring", EDGES)


def stand_in(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def job(workload, program, algorithm="wcc", size=2, batches=2):
    return Job(workload, algorithm, size, batches, threads=2, tolerance=1e-4, timeout=30, program=program)


def test_arguments_stay_text_and_both_streams_are_read(workload, tmp_path):
    program = stand_in(tmp_path / "a b; $c", 'echo "$1"; echo "$OMP_THREAD_LIMIT" >&2')
    for lines in 0, 2:
        assert stock.launch(job(workload, program), program, "$(x) 'y", lines=lines).text == "$(x) 'y\n2\n"


def test_a_program_that_goes_on_is_stopped_after_the_wanted_lines(workload, tmp_path):
    program = stand_in(tmp_path / "endless", "exec yes")
    assert stock.launch(job(workload, program), program, lines=3).text == "y\ny\ny\n"


@pytest.mark.parametrize("peer", [gap.PEER, risgraph.PEER, graphbolt.PEER, dfp.PEER], ids=lambda peer: peer.key)
def test_the_wrong_program_is_named(workload, tmp_path, peer):
    program = stand_in(tmp_path / "cc", "echo hello")
    with pytest.raises(Failure, match=r"cc printed 0 of .*'hello'"):
        peer.measure(job(workload, tmp_path if peer is gap.PEER else program, peer.algorithms[0]))


def test_the_reference_bounds_its_distance_from_the_solution():
    links = np.array([[0, 0, 1 / 2], [1, 0, 0], [0, 1, 0]])  # 2 also points to 3, a dead end.
    solution = np.linalg.solve(np.eye(3) - 0.85 * links, np.full(3, 0.15))
    solution = np.append(solution, 0.15 + 0.85 * solution[2] / 2)
    for ranks, bound in itertools.islice(stock.leaky_rounds(np.array([(0, 1), (1, 2), (2, 0), (2, 3)]), 4), 40):
        assert np.abs(ranks - solution).sum() <= bound
    assert bound < 1e-4


GAP_TIMES = "Read Time: 1.0\nBuild Time: 0.5\nTrial Time: 0.25\nGraph has 18 nodes"


def test_gap_counts_the_ids_it_never_saw(workload, tmp_path):
    stand_in(tmp_path / "cc", f"echo '{GAP_TIMES}\nThere are 1 components'")
    run = gap.measure(job(workload, tmp_path))
    assert (run.load_ms, run.compute_ms, run.batch_ms) == (1500, 250, [750])
    assert (run.answer, run.answer_rows) == (ComponentCount(3), 2)


def test_gap_fails_on_a_wrong_rank(workload, tmp_path):
    stand_in(tmp_path / "pr", f"echo '{GAP_TIMES}\n7:5.5556e-02'")
    assert isinstance(gap.measure(job(workload, tmp_path, "pagerank")).answer, NoAnswer)
    gap.check_top_ranks.cache_clear()
    stand_in(tmp_path / "pr", f"echo '{GAP_TIMES}\n7:0.06'")
    with pytest.raises(Failure, match="wrong: it ranks vertex 7"):
        gap.measure(job(workload, tmp_path, "pagerank"))


def test_risgraph_gets_the_loaded_edges_and_the_insertions(workload):
    path, share = risgraph.write_edges(workload, 1)
    assert np.fromfile(path, np.uint64).reshape(-1, 2).tolist() == EDGES[:19].tolist()
    assert int(19 * share) == workload.loaded


@pytest.mark.parametrize(("size", "batches", "ms"), [(2, 2, 4), (1, 4, 2)])
def test_risgraph_gives_its_incremental_count_and_the_time_of_our_batch(workload, tmp_path, size, batches, ms):
    lines = (
        "|V|=20\nread: 1s\nadd: 2s\nexec: 3s\nwall_mean = 4000 us\nnumber of communities: 5\nnumber of communities: 6"
    )
    run = risgraph.measure(job(workload, stand_in(tmp_path / "wcc", f"echo '{lines}' >&2"), "wcc", size, batches))
    assert (run.batch_ms, run.answer, run.answer_rows) == ([ms], ComponentCount(5), 4)


def test_graphbolt_gets_an_adjacency_graph_and_our_stream(tmp_path):
    workload = Workload.create(tmp_path, "small", np.array([(2, 1), (0, 2), (2, 0), (0, 1), (3, 0)]))
    assert graphbolt.adjacency_file(workload).read_text().split() == ["AdjacencyGraph", *"44", *"0224", *"1201"]
    assert graphbolt.write_stream(tmp_path / "stream", workload, 2).read_text() == "a 3 0\nd 2 1\n"


def test_graphbolt_fails_if_it_holds_another_graph(tmp_path):
    path = tmp_path / "ranks"
    path.write_text("0 0 1 0.15\n1 1 0 0.2775\n")
    assert graphbolt.read_ranks(path, np.array([(0, 1)]), 2).values.tolist() == [0.15, 0.2775]
    with pytest.raises(Failure, match="degrees"):
        graphbolt.read_ranks(path, np.array([(1, 0)]), 2)


def test_dfp_gets_a_loop_and_then_our_edges(workload):
    assert np.loadtxt(dfp.write_edges(workload, 1)).tolist() == [[0, 0], *EDGES[:19].tolist()]


def test_dfp_rounds_its_shares_to_our_counts():
    for loaded, inserted in itertools.product([*range(1, 100), 62_094_396, 9 * 10**9], [1, 500, 250_000]):
        rows, share = dfp.shares(loaded, inserted)
        assert (int(0.9 * rows), int(share * rows)) == (loaded, inserted)


def test_dfp_reads_the_pruning_method_and_checks_the_edge_count(workload, tmp_path):
    def measure(edges):
        lines = (
            f"size: {edges} (insertions=1)\n"
            "-> {0009.0ms, 1 iter, 1.00e-09 err} pagerankDynamicFrontierOmp\n"
            "-> {0002.5ms, 1 iter, 3.00e-07 err} pagerankPruneDynamicFrontierOmp"
        )
        return dfp.measure(job(workload, stand_in(tmp_path / "dfp", f"echo '{lines}'"), "pagerank", batches=1))

    run = measure(19 + 20)
    assert run.batch_ms == [2.5]
    assert "3.0e-07" in run.answer.reason
    with pytest.raises(Failure, match="holds 38 edges"):
        measure(38)
