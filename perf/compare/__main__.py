"""Runs a subcommand. The status is 1 for a failure, 2 for a wrong call, and 3 for a wrong answer."""

import json
import platform
import signal
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from . import machine, plots
from .bench import Bench
from .comparisons import peers, reading, scaling, shapes, spark, windows
from .freshet import Freshet, read_stats
from .options import parse
from .process import Failure, say, spell
from .report import Report

COMPARISONS = {
    "spark": spark.compare,
    "peers": peers.compare,
    "reading": reading.compare,
    "scaling": scaling.compare,
    "shapes": shapes.compare,
    "windows": windows.compare,
}


def compare(options: Namespace, arguments: Sequence[str]) -> int:
    now = datetime.now().astimezone()
    folder = options.out or machine.ROOT / f"build/comparisons/{options.command}-{now:%Y%m%d-%H%M%S}"
    if options.out:
        # A folder that cannot be made should not cost the measurements.
        folder.mkdir(parents=True, exist_ok=True)
    about = {
        "date": now.isoformat(timespec="seconds"),
        "commit": machine.commit(),
        "command": spell(["scripts/compare", *arguments]),
        "machine": machine.describe(),
        "python": platform.python_version(),
        "settings": json.loads(json.dumps(vars(options), default=str)),
    }
    report = Report(options.command, about)
    with tempfile.TemporaryDirectory(prefix="freshet-compare-") as name:
        scratch = Path(name).absolute()
        try:
            COMPARISONS[options.command](Bench(options, Freshet.find(options.freshet, scratch), scratch, report))
        finally:
            # What was measured before an interruption is kept too.
            if report.measurements or report.checks or report.failures:
                folder.mkdir(parents=True, exist_ok=True)
                report.save(folder)
                say(f"the results are in {folder}")
    print(report.text())
    plots.draw_report(report, folder)
    return report.status


def plot(file: Path, folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("rb") as lines:
            is_stats = b'"total_ms"' in lines.readline()
        if is_stats:
            paths = plots.draw_stats(read_stats(file), file.name, folder)
        else:
            paths = plots.draw_report(Report.load(file), folder)
    except (ValueError, LookupError, TypeError):
        paths = []
    if not paths:
        raise Failure(f"{file} has nothing to draw; give a whole file from freshet run --stats, or a results.json")
    print(*paths, sep="\n")
    return 0


def main(arguments: Sequence[str]) -> int:
    options = parse(arguments)
    try:
        if options.command == "plot":
            return plot(options.file, options.out or options.file.parent)
        return compare(options, arguments)
    except Failure as failure:
        say(str(failure))
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        say("out of memory; use a smaller graph")
    except KeyboardInterrupt:
        return 130
    return 1


if __name__ == "__main__":
    # Unwinding ends the children and removes the scratch folder.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    sys.exit(main(sys.argv[1:]))
