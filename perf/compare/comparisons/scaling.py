"""Freshet at each thread count, batch size and NUMA policy."""

import itertools
from functools import partial

from ..bench import Bench
from ..peers.base import Job
from ..process import Failure, say
from ..report import ratio


def compare(bench: Bench) -> None:
    options, report = bench.options, bench.report
    workload = bench.workload()
    counts = bench.batch_counts(workload.stream_rows)
    grid = list(itertools.product(options.algorithms, counts, options.numa, options.threads))
    for algorithm, size, numa, threads in grid * options.repeats:
        what = f"{algorithm}, batches of {size:,}, --numa {numa} --threads {threads}"
        say(what)
        job = Job(workload, algorithm, size, counts[size], threads, options.tolerance, options.timeout)
        measure = partial(bench.freshet.measure, flags=["--numa", numa])
        try:
            bench.measure("Freshet", measure, job, numa=numa, threads=threads)
        except Failure as failure:
            report.fail(what, failure)

    fewest = min(options.threads)
    works = [("load", None), ("compute", None), *(("batch", size) for size in counts)]
    for algorithm, (work, rows), numa in itertools.product(options.algorithms, works, options.numa):
        series = {"algorithm": algorithm, "work": work, "size": rows, "numa": numa}
        for row in report.select(**series):
            speed_up = ratio(report.median(**series, threads=fewest), row["median_ms"])
            efficiency = ratio(speed_up, row["threads"] / fewest)
            times = {key: row[key] for key in ("threads", "median_ms", "q1_ms", "q3_ms")}
            report.tabulate("summary", **series, **times, speed_up=speed_up, efficiency=efficiency)
