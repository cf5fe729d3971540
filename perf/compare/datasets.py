"""Downloads public graphs, once."""

import http.client
import shutil
import urllib.request
from pathlib import Path

from .process import Failure, say

SNAP = "https://snap.stanford.edu/data"
FILES = {"livejournal": "soc-LiveJournal1.txt.gz"}


def download(dataset: str, mirror: str, folder: Path) -> Path:
    path, address = folder / FILES[dataset], f"{mirror.rstrip('/')}/{FILES[dataset]}"
    if path.exists():
        return path
    say(f"downloading {address} to {folder}")
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    try:
        with urllib.request.urlopen(address, timeout=60) as response, partial.open("w+b") as file:
            shutil.copyfileobj(response, file)
            if file.tell() != int(response.headers.get("Content-Length", file.tell())):
                raise ValueError("the transfer was cut short")
            file.seek(0)
            if file.read(2) != b"\x1f\x8b":
                raise ValueError("it is not a gzip file")
        return partial.rename(path)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Failure(f"cannot download {address}: {error}; try again, or fetch it and name it as FILE") from None
    finally:
        partial.unlink(missing_ok=True)
