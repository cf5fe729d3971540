"""Runs Freshet's command line, and reads what it writes."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.csv

from .answers import Labels, Ranks
from .machine import ROOT
from .peers.base import Job, Run
from .process import Command, Failure, run, say, spell

Stats = dict[str, float]
"""A line of --stats."""

# At scale 1, as vertices and edges. `social` has the size of soc-LiveJournal1, and `sparse` lies just past the
# point where a giant component forms.
SIZES = {
    "social": (4_847_571, 68_993_773),
    "web": (4_000_000, 48_000_000),
    "road": (4_000_000, 5_600_000),
    "rmat": (4_194_304, 64_000_000),
    "sparse": (10_000_000, 5_200_000),
}


def size_of(shape: str, scale: float) -> tuple[int, int]:
    vertices, edges = SIZES[shape]
    return round(vertices * scale), round(edges * scale)


def read_stats(path: Path) -> list[Stats]:
    with path.open("rb") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def work_ms(stats: Stats) -> float:
    """Update plus compute, without the wait for rows."""
    return stats["total_ms"] - stats["read_ms"]


@dataclass(frozen=True)
class Followed:
    stats: list[Stats]
    answer: Labels | Ranks
    command: str


@dataclass(frozen=True)
class Freshet:
    program: Path
    version: str
    scratch: Path

    @classmethod
    def find(cls, program: str | None, scratch: Path) -> "Freshet":
        """Without a program, builds the one of this tree."""
        if program is None:
            say("bringing build/bin/freshet up to date")
            try:
                run([ROOT / "scripts/run", "--version"], name="the build")
            except Failure as failure:
                raise Failure(f"{failure}; `scripts/run --version` shows all of it") from None
        path = Path(shutil.which(program) or program).absolute() if program else ROOT / "build/bin/freshet"
        name, _, version = run([path, "--version"], timeout=60).strip().partition(" ")
        if name != "freshet":
            raise Failure(f"{path} is not Freshet; give --freshet the path of build/bin/freshet, or leave it out")
        return cls(path, version, scratch)

    def generate(self, path: Path, shape: str, size: tuple[int, int], flags: Command = ()) -> str:
        """Returns the command line."""
        command = [self.program, "generate", shape, "--vertices", size[0], "--edges", size[1], *flags, "--out", path]
        run(command)
        return spell(command)

    def follow(self, algorithm: str, arguments: Command, vertices: int, tolerance: float, timeout: float) -> Followed:
        stats, table = self.scratch / "stats.jsonl", self.scratch / "table.csv"
        accuracy: Command = ["--tolerance", tolerance] if algorithm == "pagerank" else []
        command = [self.program, "run", algorithm, *arguments, *accuracy, "--quiet", "--stats", stats, "--out", table]
        # Writing fresh inputs to disk would take cores from the run.
        os.sync()
        run(command, timeout=timeout)
        ids, values = (column.to_numpy() for column in pyarrow.csv.read_csv(table).columns)
        dense = np.full(vertices, -1 if algorithm == "wcc" else 0, values.dtype)
        dense[ids] = values
        answer = Labels(dense, smallest=True) if algorithm == "wcc" else Ranks(dense, tolerance)
        return Followed(read_stats(stats), answer, spell(command))

    def measure(self, job: Job, flags: Command = ()) -> Run:
        workload, rows = job.workload, job.size * job.batches
        inputs: Command = [workload.update_file(rows), "--base", workload.base_file(), "--batch", job.size]
        arguments = [*inputs, "--threads", job.threads, *flags]
        followed = self.follow(job.algorithm, arguments, workload.vertices, job.tolerance, job.timeout)
        base, *batches = followed.stats
        return Run(
            load_ms=base["total_ms"] - base["compute_ms"],
            compute_ms=base["compute_ms"],
            batch_ms=[work_ms(stats) for stats in batches],
            answer=followed.answer,
            answer_rows=rows,
            version=self.version,
            method="Follows the changes. A batch is total_ms less read_ms, and includes mapping ids.",
            commands=[followed.command],
        )
