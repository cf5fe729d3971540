"""Runs graphx.scala in the spark-shell of the pyspark package."""

import importlib.util
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .answers import Reals
from .packages import require
from .process import Failure, run, say, spell

OLDEST_JAVA = 17
# Enough work for the JIT compiler to reach every loop.
WARM_UP_EDGES, WARM_UP_ROUNDS = 500_000, 10
SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.kryoserializer.buffer.max": "2047m",
    "spark.driver.maxResultSize": "0",
    # Without it, the lineage of a graph with long paths overflows the stack.
    "spark.graphx.pregel.checkpointInterval": "25",
    # A long collection is no lost executor.
    "spark.network.timeout": "3600s",
}


@dataclass(frozen=True)
class Step:
    """Load the first `edges` edges, and run each task (`wcc`, `capped` or `pagerank`) for its rounds."""

    edges: int
    tasks: dict[str, int]


@dataclass(frozen=True)
class Result:
    ms: dict[str, float]
    """For `load`, and for each task."""
    values: dict[str, Reals]
    """For each task, by id. An id that the graph lacks has -1."""


class GraphX:
    def __init__(self, folder: Path, threads: int, partitions: int, memory: str) -> None:
        self.java = _java_version()
        self.version = require("pyspark")
        package = importlib.util.find_spec("pyspark")
        assert package and package.origin
        home = Path(package.origin).parent
        self.folder = folder
        # A Spark that the user has set up elsewhere must not change the configuration.
        self.env = {"SPARK_HOME": str(home), "SPARK_CONF_DIR": str(folder), "SPARK_LOCAL_DIRS": str(folder)}
        self.env |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable, "HADOOP_CONF_DIR": str(folder)}
        java = f"-XX:+UseParallelGC -XX:ActiveProcessorCount={threads} -Xms{memory} -Xss16m"
        self.command = [str(home / "bin/spark-shell"), "--master", f"local[{threads}]", "--driver-memory", memory]
        self.command += ["--driver-java-options", java, "-I", "graphx.scala"]
        for name, value in {**SETTINGS, "spark.default.parallelism": partitions}.items():
            self.command += ["--conf", f"{name}={value}"]
        self.command_line = spell(self.command)

    def run(self, edge_file: Path, ids: int, steps: list[Step], timeout: float) -> Iterator[Result]:
        """Warms the JVM up, and runs all steps in it. If Spark fails, that is raised after the finished ones."""
        warm_up = Step(min(steps[0].edges, WARM_UP_EDGES), dict.fromkeys(steps[0].tasks, WARM_UP_ROUNDS))
        plan = [warm_up, warm_up, *steps]
        with (self.folder / "plan.txt").open("w") as file:
            for number, step in enumerate(plan):
                print(number, step.edges, ids, *(f"{task} {rounds}" for task, rounds in step.tasks.items()), file=file)
        shutil.copy(Path(__file__).with_suffix(".scala"), self.folder)
        (self.folder / "edges.txt").symlink_to(edge_file)
        times = self.folder / "times.jsonl"
        times.touch()

        done = 0

        def watch() -> None:
            nonlocal done
            before, done = done, times.read_text().count("\n")
            if before != done and 2 <= done < len(plan):
                say(f"Spark, {plan[done].edges:,} edges ({done - 1} of {len(steps)})")

        say("starting Spark, and warming it up")
        try:
            log = run(self.command, timeout=timeout * len(plan), env=self.env, cwd=self.folder, merge=True, watch=watch)
            failure = Failure(f"spark-shell ended early: {' '.join(log.split())[-300:]}")
        except Failure as error:
            failure = Failure(f"{error}; change --memory or --partitions") if "OutOfMemory" in str(error) else error
        records = times.read_text().splitlines()
        for number, record in list(enumerate(records))[2:]:
            values = {task: np.fromfile(self.folder / f"{number}-{task}.f64", "<f8") for task in plan[number].tasks}
            yield Result(json.loads(record), values)
        if len(records) < len(plan):
            raise failure


def _java_version() -> str:
    """Of the Java that Spark's scripts will choose."""
    remedy = f"install Java {OLDEST_JAVA} (on Debian: apt-get install default-jre-headless), or set JAVA_HOME to it"
    java = Path(home, "bin/java") if (home := os.environ.get("JAVA_HOME")) else "java"
    if not shutil.which(java):
        raise Failure(f"{java} is missing; {remedy}")
    found = re.search(r'version "((\d+)[^"]*)"', run([java, "-version"], merge=True, timeout=60))
    if not found or int(found[2]) < OLDEST_JAVA:
        raise Failure(f"Java {found[1] if found else 'of unknown version'} is too old for Spark; {remedy}")
    return found[1]
