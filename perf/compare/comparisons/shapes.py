"""Freshet's incremental batches beside --recompute, on inputs that are hard on an incremental engine."""

import itertools
import tempfile
from pathlib import Path

import numpy as np

from ..bench import Bench
from ..freshet import work_ms
from ..process import Failure, say
from ..referee import judge
from ..stress import SHAPES, Stream

METHOD = "A window is its total_ms. A mixed batch is total_ms less read_ms."
ENGINES = {"Freshet": [], "--recompute": ["--recompute"]}


def compare(bench: Bench) -> None:
    for shape in bench.options.shapes:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            try:
                for stream in SHAPES[shape](bench, Path(folder)):
                    for algorithm in bench.options.algorithms:
                        _measure(bench, shape, stream, algorithm)
            except Failure as failure:
                bench.report.fail(shape, failure)


def _measure(bench: Bench, shape: str, stream: Stream, algorithm: str) -> None:
    options, report = bench.options, bench.report
    what = {"shape": shape, "algorithm": algorithm, "work": "batch" if stream.base else "window", "size": stream.size}
    where = f"{shape}, a {what['work']} of {stream.size:,}"
    say(f"{algorithm}, {where}")
    base = ["--base", str(stream.base)] if stream.base else []
    for _ in range(options.repeats):
        answers = []
        for engine, flags in ENGINES.items():
            arguments = [
                str(stream.rows),
                *base,
                "--batch",
                str(stream.size),
                "--threads",
                str(options.threads),
                *flags,
            ]
            run = bench.freshet.follow(algorithm, arguments, stream.vertices, options.tolerance, options.timeout)
            report.ran(engine, bench.freshet.version, algorithm, METHOD, [run.command])
            batches = [stats for stats in run.stats if stats["batch"]]
            times = [work_ms(stats) if stream.base else stats["total_ms"] for stats in batches]
            report.add(times, engine=engine, **what, part="all")
            report.add([stats["compute_ms"] for stats in batches], engine=engine, **what, part="compute")
            answers.append(run.answer)
        report.check("Freshet against --recompute", algorithm, where, judge(*answers))

    # Each batch's median over the repeats keeps a slow batch, and drops a hiccup of the machine.
    ours, ours_compute, theirs, theirs_compute = (
        np.median(report.select(engine=engine, **what, part=part)[0]["samples_ms"], axis=0)
        for engine, part in itertools.product(ENGINES, ("all", "compute"))
    )
    report.tabulate(
        "summary",
        **what,
        median_ms=float(np.median(ours)),
        recompute_ms=float(np.median(theirs)),
        median_ratio=float(np.median(ours / theirs)),
        worst_ratio=float(np.max(ours / theirs)),
        worst_compute_ratio=float(np.max(ours_compute / theirs_compute)),
        worst_to_median=float(np.max(ours) / np.median(ours)),
        slowest=int(np.argmax(ours)) + 1,
    )
