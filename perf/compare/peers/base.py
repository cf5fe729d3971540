"""What a peer is asked, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..answers import Answer
from ..workload import Workload

DAMPING = 0.85


@dataclass(frozen=True)
class Job:
    """Load the workload's first 90%, compute from nothing, and then follow `batches` batches of `size` rows."""

    workload: Workload
    algorithm: str
    """`wcc` or `pagerank`."""
    size: int
    batches: int
    """With `size`, it never asks for more than `workload.stream_rows`."""
    threads: int
    tolerance: float
    """The total error that Freshet's PageRank certifies; the peer should aim for the same."""
    timeout: float
    """Seconds for the whole job; pass it to `process.run`."""
    program: Path | None = None
    """What the user gave to the peer's flag, as an absolute path that exists."""


@dataclass(frozen=True)
class Run:
    """What a job measured. A time that the peer does not tell is None."""

    load_ms: float | None
    """From the text file to a graph in memory."""
    compute_ms: float | None
    """The first result, from nothing."""
    batch_ms: list[float]
    """Update plus compute for each batch, without parsing. A peer may do fewer than asked, or none."""
    answer: Answer
    answer_rows: int
    """How many rows of the stream `answer` has seen: 0 for the loaded graph."""
    version: str
    method: str
    """A sentence for the report: what the peer does on a batch, and with which settings."""
    commands: list[str]
    """The command lines, from `process.spell`."""


@dataclass(frozen=True)
class Peer:
    name: str
    """As the report spells it. In lower case and without punctuation, it is the peer's key and flag."""
    algorithms: tuple[str, ...]
    measure: Callable[[Job], Run]
    """Called for each algorithm, batch size and repeat. It raises `process.Failure` if the peer fails."""
    source: str
    """Where to get it: a requirement for pip, or the address of a repository."""
    flag: tuple[str, str] | None = None
    """For a program that the user names: the flag's placeholder (PATH or DIR) and its help."""

    @property
    def key(self) -> str:
        return "".join(filter(str.isalnum, self.name.lower()))
