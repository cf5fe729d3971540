"""Freshet beside each peer, from nothing and on mixed batches."""

import itertools

from ..bench import Bench
from ..packages import require
from ..peers import PACKAGES, PROGRAMS
from ..peers.base import Job, Peer
from ..process import Failure, say
from ..report import ratio


def compare(bench: Bench) -> None:
    options, report = bench.options, bench.report
    workload = bench.workload(simple=True)
    counts = bench.batch_counts(workload.stream_rows)
    engines = [Peer("Freshet", ("wcc", "pagerank"), bench.freshet.measure, ""), *_available(bench)]
    failed = set()
    # Engines take turns, so that a slow spell of the machine does not fall on one.
    for _, algorithm, size, peer in itertools.product(range(options.repeats), options.algorithms, counts, engines):
        if algorithm not in peer.algorithms or (peer.name, algorithm) in failed:
            continue
        what = f"{peer.name}, {algorithm}, batches of {size:,}"
        say(what)
        program = getattr(options, peer.key).absolute() if peer.flag else None
        job = Job(workload, algorithm, size, counts[size], options.threads, options.tolerance, options.timeout, program)
        try:
            bench.measure(peer.name, peer.measure, job)
        except Failure as failure:
            report.fail(f"{what} and up", failure)
            failed.add((peer.name, algorithm))

    for algorithm, peer in itertools.product(options.algorithms, engines[1:]):
        for row in report.select(engine=peer.name, algorithm=algorithm):
            what_ran = {key: row[key] for key in ("algorithm", "work", "size")}
            ours, theirs = report.median(engine="Freshet", **what_ran), row["median_ms"]
            report.tabulate(
                "summary", peer=peer.name, **what_ran, peer_ms=theirs, freshet_ms=ours, ratio=ratio(theirs, ours)
            )


def _available(bench: Bench) -> list[Peer]:
    options, peers = bench.options, []
    for peer in [*PACKAGES, *PROGRAMS]:
        program = getattr(options, peer.key) if peer.flag else None
        if not program and peer.key not in (options.peers or [peer.key]):
            continue
        if not set(peer.algorithms) & set(options.algorithms):
            continue
        try:
            if not peer.flag:
                require(peer.source)
            elif not program or not program.exists():
                remedy = f"build it from {peer.source}, and pass --{peer.key} {peer.flag[0]}"
                if program or options.peers:
                    raise Failure(f"{program or 'it'} is missing; {remedy}")
                say(f"leaving out {peer.name}; {remedy}")
                continue
            peers.append(peer)
        except Failure as failure:
            bench.report.fail(peer.name, failure)
    return peers
