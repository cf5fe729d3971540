"""The command line."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NoReturn

from . import datasets, machine
from .comparisons.windows import EXPERIMENTS
from .freshet import SIZES
from .peers import PACKAGES, PROGRAMS
from .stress import SHAPES
from .windows.rolling import FORMS

POLICIES = ["local", "interleave", "off"]


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"compare: {message}; see {self.prog} --help\n")

    def option(self, flag: str, placeholder: str, kind: Callable[[str], object], default: object, text: str) -> None:
        shown = "" if default is None else f" (default: {default})"
        self.add_argument(flag, metavar=placeholder, type=kind, default=default, help=text + shown)


def count(text: str, least: int = 1) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)([kmg]?)", text.lower())
    value = Decimal(found[1]) * 1000 ** "_kmg".index(found[2] or "_") if found else None
    if value is None or value < least or value != int(value):
        raise ArgumentTypeError(f"{text!r} is not a whole number from {least}, such as 20 or 500k")
    return int(value)


def counts(text: str) -> list[int]:
    return sorted(set(map(count, text.split(","))))


def between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise ArgumentTypeError(f"{text} is not from {low:g} to {high:g}")
        return float(text)

    return number


def some_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        for name in text.split(","):
            if name not in choices:
                raise ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return list(dict.fromkeys(text.split(",")))

    return names


def heap(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*[mg]", text.lower()):
        raise ArgumentTypeError(f"{text!r} is not a size such as 12g or 800m")
    return text.lower()


def _shared(parser: Parser, scale: float, repeats: int, timeout: int) -> None:
    if not parser.prog.endswith(("windows", "reading")):
        parser.option("--algorithms", "LIST", some_of(["wcc", "pagerank"]), "wcc,pagerank", "what to compute")
    parser.option("--tolerance", "X", between(1e-10, 0.01), 1e-4, "PageRank's total error")
    parser.option("--scale", "X", between(1e-4, 100), scale, "size of a generated graph; at 1, social has 69M edges")
    parser.option("--seed", "S", lambda text: count(text, 0), 1, "of a generated graph")
    parser.option("--repeats", "N", count, repeats, "runs of each measurement")
    parser.option("--timeout", "SECONDS", between(0.001, 1e9), timeout, "for each run of an engine")
    parser.option("--freshet", "PATH", str, None, "the program to measure, instead of building this tree's")
    parser.option("--out", "DIR", Path, None, "where results go (default: a new folder in build/comparisons)")
    if not parser.prog.endswith("scaling"):
        parser.option("--threads", "N", count, machine.cores(), "for every engine")


def _input(parser: Parser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", type=Path, help="an edge list, in order of arrival")
    source.add_argument("--dataset", choices=datasets.FILES, help="a public graph, which is downloaded once")
    source.add_argument("--shape", choices=SIZES, help="a generated graph (default: social)")
    parser.option("--columns", "ROLES", str, None, "of FILE, as for freshet run: src=A,dst=B")
    parser.add_argument("--header", action=BooleanOptionalAction, help="whether FILE has one, if that is unclear")
    parser.option("--mirror", "URL", str, datasets.SNAP, "the folder that --dataset comes from")
    parser.option("--cache", "DIR", Path, machine.ROOT / "build/datasets", "where --dataset is kept")


def _batches(parser: Parser, sizes: str) -> None:
    parser.option("--sizes", "LIST", counts, sizes, "rows in a mixed batch")
    parser.option("--batches", "N", count, 20, "the most batches of each size")


def parse(arguments: Sequence[str]) -> Namespace:
    parser = Parser(prog="scripts/compare", description="Measures Freshet beside other engines; see docs/compare.md.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> Parser:
        return commands.add_parser(name, help=text, description=text, allow_abbrev=False)

    spark = command("spark", "Spark GraphX beside Freshet, on a graph that arrives in windows")
    _input(spark)
    spark.option("--window", "N", count, "500k", "edges in a window")
    sampling = spark.add_mutually_exclusive_group()
    sampling.add_argument("--every", metavar="N", type=count, help="run Spark on every Nth window (default: 4 in all)")
    sampling.add_argument("--last", action="store_true", help="run Spark on the last window alone")
    spark.option("--cap", "N", lambda text: count(text, 0), 10, "also run components for N rounds; 0 does not")
    spark.option("--memory", "SIZE", heap, f"{machine.memory() * 6 // 10 >> 20}m", "Spark's heap")
    spark.option("--partitions", "N", count, None, "Spark's partitions (default: one for each thread)")
    spark.option("--spark-repeats", "N", count, 1, "runs of Spark on each window; --repeats is Freshet's")
    _shared(spark, scale=0.05, repeats=3, timeout=3600)

    peers = command("peers", "other graph engines beside Freshet, from nothing and on mixed batches")
    _input(peers)
    keys = [peer.key for peer in [*PACKAGES, *PROGRAMS]]
    peers.option("--peers", "LIST", some_of(keys), None, f"only these, and those named by a flag: {', '.join(keys)}")
    for peer in PROGRAMS:
        assert peer.flag
        peers.option(f"--{peer.key}", peer.flag[0], Path, None, peer.flag[1])
    _batches(peers, "1,1k,100k")
    _shared(peers, scale=0.01, repeats=1, timeout=600)

    scaling = command("scaling", "Freshet at each thread count, batch size and NUMA policy")
    _input(scaling)
    doublings = sorted({machine.cores(), *(2**power for power in range(machine.cores().bit_length()))})
    scaling.option("--threads", "LIST", counts, ",".join(map(str, doublings)), "thread counts")
    policies = ",".join(POLICIES) if machine.numa_nodes() > 1 else "local"
    scaling.option("--numa", "LIST", some_of(POLICIES), policies, f"any of {', '.join(POLICIES)}")
    _batches(scaling, "1k,100k,500k")
    _shared(scaling, scale=0.1, repeats=3, timeout=600)

    shapes = command("shapes", "Freshet beside its own --recompute, on hard inputs")
    shapes.option("--shapes", "LIST", some_of(SHAPES), ",".join(SHAPES), "the inputs")
    shapes.option("--window", "N", count, None, "edges in a window (default: 500k times the scale)")
    _batches(shapes, "1,1k,100k")
    _shared(shapes, scale=0.02, repeats=3, timeout=1800)

    windows = command("windows", "sliding windows and live streams, each beside its target")
    windows.option("--experiments", "LIST", some_of(EXPERIMENTS), ",".join(EXPERIMENTS), "what to measure")
    _input(windows)
    windows.option("--temporal", "FILE", Path, None, "for rolling: rows of source, target and Unix seconds")
    windows.option("--forms", "LIST", some_of(FORMS), "materialize,rebuild", f"Raphtory's, of {', '.join(FORMS)}")
    windows.option("--every", "N", count, 1, "run Raphtory on every Nth window, and estimate the rest")
    windows.option("--deadline", "MS", count, 50, "for parts: milliseconds of iterating before a pause")
    _shared(windows, scale=0.05, repeats=1, timeout=1800)

    reading = command("reading", "each input format beside pyarrow's reader, and each output format")
    _input(reading)
    _shared(reading, scale=0.1, repeats=5, timeout=600)

    plot = command("plot", "draws the --stats of any run, or the results.json of a comparison again")
    plot.add_argument("file", metavar="FILE", type=Path, help="STATS.jsonl or results.json")
    plot.option("--out", "DIR", Path, None, "where the plots go (default: beside FILE)")
    return parser.parse_args(arguments)
