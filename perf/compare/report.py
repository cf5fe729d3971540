"""What a comparison found, as JSON, CSV and text."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from .process import Failure, say
from .referee import Verdict

Row = dict[str, Any]


@dataclass
class Report:
    kind: str
    """The subcommand."""
    about: Row = field(default_factory=dict)
    """The date, commit, command line, machine, input and settings."""
    engines: dict[str, Row] = field(default_factory=dict)
    """The version of each, and its method for each algorithm."""
    commands: list[str] = field(default_factory=list)
    measurements: list[Row] = field(default_factory=list)
    """What was timed, and in `samples_ms` a list of times for each repeat."""
    tables: dict[str, list[Row]] = field(default_factory=dict)
    checks: list[Row] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._index: dict[frozenset[tuple[str, Any]], Row] = {}

    @classmethod
    def load(cls, path: Path) -> "Report":
        return cls(**json.loads(path.read_bytes()))

    def ran(self, engine: str, version: str, algorithm: str, method: str, commands: Iterable[str]) -> None:
        self.engines.setdefault(engine, {"version": version})[algorithm] = method
        self.commands += [command for command in commands if command not in self.commands]

    def add(self, samples_ms: Sequence[float], **what: Any) -> None:
        """Adds one repeat."""
        if not samples_ms:
            return
        row = self._index.setdefault(frozenset(what.items()), dict(what))
        if "samples_ms" not in row:
            self.measurements.append(row)
        repeats = [*row.pop("samples_ms", []), list(samples_ms)]
        samples = np.concatenate(repeats)
        spread = np.percentile(samples, [50, 0, 25, 75, 100]).tolist()
        row.update(repeats=len(repeats), samples=len(samples))
        row.update(zip(["median_ms", "min_ms", "q1_ms", "q3_ms", "max_ms"], spread, strict=True), samples_ms=repeats)

    def select(self, **what: Any) -> list[Row]:
        return [row for row in self.measurements if what.items() <= row.items()]

    def median(self, **what: Any) -> float | None:
        return next((row["median_ms"] for row in self.select(**what)), None)

    def tabulate(self, table: str, **cells: Any) -> None:
        self.tables.setdefault(table, []).append(cells)

    def check(self, engine: str, algorithm: str, where: str, verdict: Verdict) -> None:
        self.checks.append({"engine": engine, "algorithm": algorithm, "where": where, **asdict(verdict)})
        if verdict.right is False:
            say(f"WRONG: {engine}, {algorithm}, {where}: {verdict.detail}")

    def fail(self, what: str, failure: Failure) -> None:
        self.failures.append(f"{what}: {failure}")
        say(self.failures[-1])

    @property
    def status(self) -> int:
        return 3 if any(check["right"] is False for check in self.checks) else 1 if self.failures else 0

    def save(self, folder: Path) -> None:
        (folder / "results.json").write_text(json.dumps(asdict(self), indent=1) + "\n")
        facts = [*_flatten(self.about), *_flatten(self.engines), *(("command", line) for line in self.commands)]
        facts += [("failure", failure) for failure in self.failures]
        files = {
            **self.tables,
            "run": [{"name": name, "value": value} for name, value in facts],
            "measurements": [{key: row[key] for key in row if key != "samples_ms"} for row in self.measurements],
            "checks": self.checks,
        }
        for name, rows in files.items():
            with (folder / f"{name}.csv").open("w", newline="", errors="backslashreplace") as file:
                writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
                writer.writeheader()
                writer.writerows({key: _inert(cell) for key, cell in row.items()} for row in rows)

    def text(self) -> str:
        parts = []
        for rows in self.tables.values():
            cells = [{key: _readable(cell) for key, cell in row.items()} for row in rows]
            parts.append(tabulate(cells, "keys", "github", disable_numparse=True, stralign="right"))
        lines = [f"{sum(check['right'] is True for check in self.checks)} of {len(self.checks)} answers are right."]
        for check in self.checks:
            if check["right"] is None:
                lines.append("Unchecked: {engine}, {algorithm}: {detail}".format_map(check))
            elif not check["right"]:
                lines.append("WRONG: {engine}, {algorithm}, {where}: {detail}".format_map(check))
        lines += [f"Not measured: {failure}" for failure in self.failures]
        return "\n\n".join([*parts, "\n".join(dict.fromkeys(lines))])


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def figure(number: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{number:,.0f}" if number >= 100 else np.format_float_positional(number, 3, fractional=False, trim="-")


def _readable(cell: Any) -> str:
    if isinstance(cell, float):
        return figure(cell)
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def _inert(cell: Any) -> Any:
    """Keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def _flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    for key, value in tree.items():
        yield from _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
