"""A graph arrives in windows. Freshet follows it, and GraphX starts from nothing on each prefix."""

import statistics

import numpy as np

from ..answers import Labels, Ranks
from ..bench import Bench
from ..freshet import Followed
from ..graphx import GraphX, Result, Step
from ..process import Command, Failure, say
from ..referee import Referee, count_components, judge
from ..report import ratio
from ..workload import Workload

SPARK = "Spark GraphX"
METHODS = {
    "wcc": "GraphLoader.edgeListFile on the prefix, then connectedComponents to convergence.",
    "pagerank": "GraphLoader.edgeListFile on the prefix, then staticPageRank for the fewest rounds that are accurate.",
}
DEFAULT_SAMPLES = 4
# Freshet parses ahead, and the last window has nothing to parse behind it, so one window alone can flatter it.
RECENT_WINDOWS = 10


def sample(windows: int, every: int | None, last: bool) -> list[int]:
    """The windows that Spark runs, counted from 1. The last is always among them."""
    every = windows if last else every or -(-windows // DEFAULT_SAMPLES)
    return sorted({*range(every, windows, every), windows})


def compare(bench: Bench) -> None:
    options, report = bench.options, bench.report
    workload = bench.workload()
    ends = [*range(options.window, len(workload.edges), options.window), len(workload.edges)]
    windows = sample(len(ends), options.every, options.last)
    referees = {w: Referee(workload.edges[: ends[w - 1]], workload.vertices, options.tolerance) for w in windows}

    for algorithm in options.algorithms:
        say(f"Freshet, {algorithm}, {len(ends):,} windows")
        _freshet(bench, workload, algorithm, referees)
    try:
        _spark(bench, workload, referees)
    except Failure as failure:
        report.fail(SPARK, failure)

    for algorithm in options.algorithms:
        followed = [row["median_ms"] for row in report.select(engine="Freshet", algorithm=algorithm)]
        for window in windows:
            what = {"algorithm": algorithm, "window": window, "edges": ends[window - 1]}
            ours, theirs = (report.median(engine=name, work="load + compute", **what) for name in ("Freshet", SPARK))
            recent = statistics.median(followed[:window][-RECENT_WINDOWS:])
            report.tabulate(
                "summary",
                **what,
                spark_load_ms=report.median(engine=SPARK, work="load", **what),
                spark_compute_ms=report.median(engine=SPARK, work="compute", **what),
                freshet_ms=ours,
                ratio=ratio(theirs, ours),
                freshet_recent_ms=recent,
                ratio_to_recent=ratio(theirs, recent),
            )


def _freshet(bench: Bench, workload: Workload, algorithm: str, referees: dict[int, Referee]) -> None:
    options, report = bench.options, bench.report

    def follow(window: int) -> Followed:
        referee = referees[window]
        prefix = workload.edge_file(0, len(referee.edges))
        arguments: Command = [prefix, "--batch", options.window, "--threads", options.threads]
        run = bench.freshet.follow(algorithm, arguments, workload.vertices, options.tolerance, options.timeout)
        report.check("Freshet", algorithm, f"window {window}", judge(run.answer, referee.truth(algorithm)))
        if len(referee.edges) < len(workload.edges):
            prefix.unlink()
        return run

    # Writing a table would be part of a window's time, so earlier answers come from runs that end there.
    *earlier, last = referees
    for window in earlier:
        follow(window)
    for _ in range(options.repeats):
        run = follow(last)
        report.ran("Freshet", bench.freshet.version, algorithm, "A window is its total_ms.", [run.command])
        for stats in run.stats:
            what = {"algorithm": algorithm, "window": stats["batch"], "edges": stats["edges"]}
            report.add([stats["total_ms"]], engine="Freshet", work="load + compute", **what)


def _spark(bench: Bench, workload: Workload, referees: dict[int, Referee]) -> None:
    options, report = bench.options, bench.report
    folder = bench.scratch / "spark"
    folder.mkdir()
    spark = GraphX(folder, options.threads, options.partitions or options.threads, options.memory)
    plan = []
    for window, referee in referees.items():
        tasks = {name: referee.rounds_needed() if name == "pagerank" else 0 for name in options.algorithms}
        if "wcc" in tasks and options.cap:
            tasks["capped"] = options.cap
        plan += [(window, Step(len(referee.edges), tasks))] * options.spark_repeats
    for algorithm in options.algorithms:
        report.ran(SPARK, spark.version, algorithm, METHODS[algorithm], [spark.command_line])
    report.engines[SPARK]["java"] = spark.java

    results = spark.run(workload.edge_file(), workload.vertices, [step for _, step in plan], options.timeout)
    for (window, step), result in zip(plan, results, strict=True):
        _record(bench, window, step, result, referees[window])


def _record(bench: Bench, window: int, step: Step, result: Result, referee: Referee) -> None:
    report, load = bench.report, result.ms["load"]
    where = {"window": window, "edges": step.edges}
    for algorithm in bench.options.algorithms:
        values, compute = result.values[algorithm], result.ms[algorithm]
        answer = (
            Labels(values.astype(np.int64), smallest=True) if algorithm == "wcc" else Ranks(values, referee.tolerance)
        )
        report.check(SPARK, algorithm, f"window {window}", judge(answer, referee.truth(algorithm)))
        for work, ms in {"load": load, "compute": compute, "load + compute": load + compute}.items():
            report.add(
                [ms], engine=SPARK, work=work, algorithm=algorithm, **where, rounds=step.tasks[algorithm] or None
            )
    if cap := step.tasks.get("capped"):
        capped, labels = result.values["capped"].astype(np.int64), referee.labels.values
        report.add([result.ms["capped"]], engine=SPARK, work="capped compute", algorithm="wcc", **where, rounds=cap)
        report.tabulate(
            "cap",
            **where,
            cap=cap,
            capped_compute_ms=result.ms["capped"],
            components=count_components(labels),
            capped_components=count_components(capped),
            components_split=count_components(labels[capped != labels]),
            vertices_mislabelled=int(np.count_nonzero(capped != labels)),
        )
