"""What the comparisons share: settings, the input, and the way a job is run, checked and recorded."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import datasets, edge_list
from .answers import NoAnswer
from .freshet import Freshet, size_of
from .peers.base import Job, Run
from .process import Failure, say
from .referee import Referee, Verdict, judge
from .report import Report
from .workload import Workload, read_plain


@dataclass
class Bench:
    options: Namespace
    freshet: Freshet
    scratch: Path
    report: Report
    _referees: dict[int, Referee] = field(default_factory=dict)

    def workload(self, simple: bool = False) -> Workload:
        """The graph that the options name. `simple` drops loops and repeated edges."""
        options = self.options
        path = options.file or (options.dataset and datasets.download(options.dataset, options.mirror, options.cache))
        if path:
            name = path.name
            say(f"reading {name}")
            flags = [f"--columns={options.columns}"] if options.columns else []
            flags += {None: [], True: ["--header"], False: ["--no-header"]}[options.header]
            edges = edge_list.read(path, self.freshet, flags)
            edges = edge_list.simplify(edges) if simple else edges
            if not len(edges):
                raise Failure(f"{path} has only loops; name a graph with other edges")
        else:
            shape = options.shape or "social"
            name, path = f"generated {shape}", self.scratch / "generated.txt"
            self.generate(path, shape, size_of(shape, options.scale))
            edges = read_plain(path)
            path.unlink()
        workload = Workload.create(self.scratch, name, edges)
        self.report.about["input"] = {"name": name, "ids": workload.vertices, "edges": len(edges)}
        return workload

    def generate(self, path: Path, shape: str, size: tuple[int, int], *flags: str | int) -> Path:
        self.report.commands.append(self.freshet.generate(path, shape, size, ["--seed", self.options.seed, *flags]))
        return path

    def batch_counts(self, stream_rows: int) -> dict[int, int]:
        """How many batches of each size to run."""
        counts = {size: min(self.options.batches, stream_rows // size) for size in self.options.sizes}
        if not any(counts.values()):
            raise Failure(f"the stream has only {stream_rows:,} rows; lower --sizes or use a larger graph")
        for size in (size for size, count in counts.items() if not count):
            say(f"leaving out batches of {size:,}, since the stream has only {stream_rows:,} rows")
        return {size: count for size, count in counts.items() if count}

    def measure(self, engine: str, measure: Callable[[Job], Run], job: Job, **what: Any) -> None:
        """Runs a job, checks its answer, and records its times under `what`."""
        run = measure(job)
        self.report.ran(engine, run.version, job.algorithm, run.method, run.commands)
        if isinstance(run.answer, NoAnswer):
            verdict = Verdict(None, run.answer.reason)
        else:
            referee = Referee(job.workload.alive(run.answer_rows), job.workload.vertices, job.tolerance)
            verdict = judge(run.answer, self._referees.setdefault(run.answer_rows, referee).truth(job.algorithm))
        where = "".join(f"{key} {value}, " for key, value in what.items())
        self.report.check(engine, job.algorithm, f"{where}{run.answer_rows:,} rows in batches of {job.size:,}", verdict)

        what = {"engine": engine, "algorithm": job.algorithm, **what}
        total = None if run.load_ms is None or run.compute_ms is None else run.load_ms + run.compute_ms
        for work, time in {"load": run.load_ms, "compute": run.compute_ms, "load + compute": total}.items():
            self.report.add([] if time is None else [time], **what, work=work, size=None)
        self.report.add(run.batch_ms, **what, work="batch", size=job.size)
