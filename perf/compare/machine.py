"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path

from .process import Failure, run

ROOT = Path(__file__).resolve().parents[2]


def _field(file: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.*)", Path(file).read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def cores() -> int:
    """The physical cores that this process may use."""
    lists = (Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") for cpu in os.sched_getaffinity(0))
    return len({path.read_text() if path.exists() else path for path in lists})


def numa_nodes() -> int:
    return len(list(Path("/sys/devices/system/node").glob("node[0-9]*"))) or 1


def memory() -> int:
    """In bytes, within a container's limit."""
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    files = (Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes"))
    limits = [file.read_text().strip() for file in files if file.exists()]
    return min([physical, *(int(limit) for limit in limits if limit.isdigit())])


def describe() -> dict[str, str | float]:
    return {
        "cpu": _field("/proc/cpuinfo", "model name"),
        "cores": cores(),
        "hardware_threads": len(os.sched_getaffinity(0)),
        "numa_nodes": numa_nodes(),
        "memory_gib": round(memory() / 2**30, 1),
        "system": platform.platform(),
        "load_average": round(os.getloadavg()[0], 2),
    }


def commit() -> str:
    try:
        return run(["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"], cwd=ROOT).strip()
    except Failure:
        return "unknown"
