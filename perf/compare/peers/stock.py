"""What the adapters for programs that the user builds have in common."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .. import process
from ..answers import Integers, Reals
from .base import DAMPING, Job

NUMBER = r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)"


@dataclass(frozen=True)
class Log:
    """What a program printed on both of its streams."""

    program: Path
    text: str
    command: str

    def numbers(self, pattern: str, at_least: int = 1) -> list[float]:
        """The numbers that stand where `pattern`, a regular expression, has `#`."""
        found = [float(number) for number in re.findall(pattern.replace("#", NUMBER), self.text, re.MULTILINE)]
        if len(found) < at_least:
            last = self.text.strip().rpartition("\n")[2][:200]
            raise process.Failure(
                f"{self.program} printed {len(found)} of {at_least} expected results, and ended with {last!r}; "
                "check that it is the program that --help asks for, and that memory suffices"
            )
        return found

    def number(self, pattern: str) -> float:
        return self.numbers(pattern)[0]


def program(job: Job) -> Path:
    assert job.program is not None
    return job.program


def launch(job: Job, binary: Path, *arguments: str | Path | float, lines: int = 0) -> Log:
    """Runs `binary` on the job's threads. With `lines`, it is stopped once it has printed that many."""
    settings = {"OMP_NUM_THREADS": str(job.threads), "OMP_THREAD_LIMIT": str(job.threads)}
    command: process.Command = [binary, *arguments]
    limit = ["sh", "-c", f'stdbuf -oL "$@" 2>&1 | head -n {lines}', "sh"] if lines else []
    text = process.run([*limit, *command], timeout=job.timeout, env=settings, name=binary.name, merge=True)
    return Log(binary, text, process.spell([*(f"{key}={value}" for key, value in settings.items()), *command]))


def fingerprint(binary: Path) -> str:
    """None of these programs tells its version."""
    with binary.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"


def leaky_rounds(edges: Integers, vertices: int) -> Iterator[tuple[Reals, float]]:
    """PageRank as GAP and GraphBolt define it: ranks start at 1, and what reaches a dead end is lost.

    Yields the ranks after 0, 1, 2, ... rounds, each with a bound on the sum of their distances from the limit.
    """
    sources, targets = np.ascontiguousarray(edges.T)
    degrees = np.maximum(np.bincount(sources, minlength=vertices), 1)
    ranks: Reals = np.ones(vertices)
    while True:
        following = 1 - DAMPING + DAMPING * np.bincount(targets, (ranks / degrees)[sources], vertices)
        yield ranks, float(np.abs(following - ranks).sum()) / (1 - DAMPING)
        ranks = following.astype(np.float64)
