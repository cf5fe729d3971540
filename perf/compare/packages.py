"""Installs a package when a comparison first needs it."""

import importlib
import importlib.metadata
import sys

from .process import Failure, run, say, spell


def require(package: str) -> str:
    """Returns the installed version."""
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        command = [sys.executable, "-m", "pip", "install", package]
    if sys.prefix == sys.base_prefix:
        raise Failure(f"{package} is missing; use scripts/compare, or get it with: {spell(command)}")
    say(f"installing {package}")
    try:
        run(command, name="pip")
    except Failure as failure:
        raise Failure(f"{package} is missing; get it with: {spell(command)} ({failure})") from None
    importlib.invalidate_caches()
    return importlib.metadata.version(package)
