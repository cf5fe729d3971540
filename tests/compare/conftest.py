import json
import os
from pathlib import Path

import pytest

from compare.__main__ import main
from compare.freshet import Freshet
from compare.machine import ROOT

PROGRAM = os.environ.get("FRESHET_PROGRAM", str(ROOT / "build/bin/freshet"))


@pytest.fixture
def freshet(tmp_path):
    return Freshet.find(PROGRAM, tmp_path)


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Runs a small comparison, and returns its status and its JSON. Drawing is slow, so it is on request."""

    def call(command, *arguments, program=PROGRAM, draw=False):
        out = tmp_path / "out"
        with monkeypatch.context() as patch:
            if not draw:
                patch.setattr("compare.plots.draw_report", lambda *_: [])
            shared = ["--freshet", program, "--out", out, "--scale", "0.0002", "--repeats", "1", "--threads", "1"]
            status = main([str(word) for word in [command, *shared, *arguments]])
        results = out / "results.json"
        return status, json.loads(results.read_text()) if results.exists() else None

    return call


@pytest.fixture
def script(tmp_path):
    def write(name, text):
        path = Path(tmp_path, name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/bash\n{text}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def wrong_freshet(script, freshet):
    """Changes the value in the last row of its table, unless it recomputes."""
    return script(
        "wrong",
        f"""'{freshet.program}' "$@" || exit
        [[ $1 != run || $* == *--recompute* ]] || sed -i '$s/,.*/,1/' "${{@: -1}}" """,
    )
