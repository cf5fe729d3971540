"""Runs other programs, and turns their failures into one line."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path | int | float]


class Failure(Exception):
    """One line for the user: the cause and, where there is one, the remedy."""


def say(message: str) -> None:
    print(f"compare: {message}", file=sys.stderr, flush=True)


def spell(command: Command) -> str:
    return shlex.join(map(str, command))


def run(
    command: Command,
    *,
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    name: str | None = None,
    merge: bool = False,
    watch: Callable[[], None] = lambda: None,
) -> str:
    """Returns the standard output, and with `merge` the standard error too. No child outlives the call.

    `env` adds to the environment, and `watch` is called every second.
    """
    name = name or Path(str(command[0])).name
    try:
        child = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge else subprocess.PIPE,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from None
    with child:
        try:
            # If memory runs out, the kernel should end the child and not the comparison.
            with contextlib.suppress(OSError):
                Path(f"/proc/{child.pid}/oom_score_adj").write_text("1000")
            start = time.monotonic()
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output, errors = child.communicate(timeout=1)
                    break
                watch()
                if timeout is not None and time.monotonic() - start > timeout:
                    raise Failure(f"{name} did not end in {timeout:g} s; raise --timeout or use a smaller graph")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode == -signal.SIGKILL:
        raise Failure(f"{name} was killed, most likely for lack of memory; use a smaller graph")
    if child.returncode != 0:
        status = signal.strsignal(-child.returncode) if child.returncode < 0 else f"status {child.returncode}"
        raise Failure(f"{name} failed ({status}): {_cause(errors or output)}")
    return output


def _cause(log: str) -> str:
    """The last line that names an error, or else the last line."""
    lines = [line.strip() for line in log.splitlines() if line.strip()] or ["it gave no message"]
    return ([line for line in lines if re.search("error|exception", line, re.IGNORECASE)] or lines)[-1][:300]
