"""The process of a packaged peer. It replaces the job in the given file by the result."""

import pickle
import sys
from pathlib import Path

from .packaged import work

file = Path(sys.argv[1])
file.write_bytes(pickle.dumps(work(*pickle.loads(file.read_bytes()))))
