import os
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PROGRAM = str(Path(os.environ.get("FRESHET_PROGRAM", Path(__file__).parents[2] / "build/bin/freshet")).absolute())


class Program:
    """Runs `freshet run` in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def call(self, arguments, **options):
        words = [PROGRAM, "run", *arguments.split()]
        return subprocess.run(words, cwd=self.folder, capture_output=True, timeout=120, check=False, **options)

    def output(self, arguments):
        outcome = self.call(arguments)
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout

    def rows(self, arguments):
        return [tuple(line.split("\t")) for line in self.output(arguments).decode().splitlines()[1:]]

    def refusal(self, arguments, status=1, **options):
        outcome = self.call(arguments, **options)
        assert outcome.returncode == status, outcome.stderr
        return outcome.stderr.decode().splitlines()[-1]

    def write(self, columns, name="in.parquet", **options):
        pq.write_table(pa.table(columns), self.folder / name, **options)

    def write_text(self, columns, name="in.csv"):
        rows = [columns, *zip(*columns.values(), strict=True)]
        lines = (",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)
        (self.folder / name).write_text("".join(lines))

    def read(self, name):
        table = pq.read_table(self.folder / name)
        table.validate(full=True)
        return table

    def assert_like_text(self, arguments, text="in.csv", parquet="in.parquet"):
        """Both inputs give the same table, and the same changes in each batch."""
        tables = [self.output(f"{arguments} {name} --changes {name}.tsv") for name in (text, parquet)]
        changes = [(self.folder / f"{name}.tsv").read_bytes() for name in (text, parquet)]
        same = (tables[0] == tables[1], changes[0] == changes[1])  # a diff of large tables takes minutes
        assert same == (True, True)


@pytest.fixture(scope="session")
def has_arrow(tmp_path_factory):
    if not Path(PROGRAM).exists() and "FRESHET_NEEDS_PARQUET" not in os.environ:
        pytest.skip("Freshet is not built")
    outcome = Program(tmp_path_factory.mktemp("probe")).call("wcc - --out t.parquet", input=b"1 2\n")
    return b"built without it" not in outcome.stderr or "FRESHET_NEEDS_PARQUET" in os.environ


@pytest.fixture
def program(tmp_path, has_arrow):
    if not has_arrow:
        pytest.skip("this build has no Arrow; scripts/check-parquet makes one that has")
    return Program(tmp_path)


@pytest.fixture
def program_without_arrow(tmp_path, has_arrow):
    if has_arrow:
        pytest.skip("this build has Arrow")
    return Program(tmp_path)
