"""Reads a user's edge list into dense ids, which every engine can take."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .answers import Integers
from .freshet import Freshet, read_stats
from .process import Command, Failure, run, say

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", '"|"': "|", "space": None}
CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd", b"\x04\x22\x4d\x18": "lz4"}
REMEDY = "give rows of source and target, without separators inside ids, as plain text or gzip"


def read(path: Path, freshet: Freshet, flags: list[str]) -> Integers:
    """Freshet tells the layout and refuses bad rows. Its counts then confirm that both read the same graph."""
    if not path.is_file():
        raise Failure(f"{path} is not a file; name an edge list, or none to have one generated")
    stats = freshet.scratch / "survey.jsonl"
    command: Command = [freshet.program, "run", "wcc", path.absolute(), *flags, "--top", "1", "--out", "/dev/null"]
    survey = run([*command, "--stats", stats], merge=True)
    counts = read_stats(stats)
    if re.search(r"-separated (undirected|updates)", survey):
        raise Failure(f"{path} holds updates or is undirected; give a list of directed edges")
    if not counts or not counts[0]["edges"]:
        raise Failure(f"{path} has no edges; name an edge list, or none to have one generated")
    try:
        edges = _number(_ids(path, survey))
    except (pa.ArrowException, OSError, ValueError, LookupError):
        raise Failure(f"{path} is in a form that only Freshet reads; {REMEDY}") from None
    if len(edges) != counts[0]["edges"] or np.count_nonzero(np.bincount(edges.ravel())) != counts[0]["vertices"]:
        raise Failure(f"{path} can be read in two ways; {REMEDY}")
    return edges


def simplify(edges: Integers) -> Integers:
    """Drops loops and later copies, on whose meaning the peers differ."""
    keys = edges[:, 0] << 32 | edges[:, 1]
    keep = edges[:, 0] != edges[:, 1]
    if not np.diff(np.sort(keys)).all():
        first = np.zeros_like(keep)
        first[np.unique(keys, return_index=True)[1]] = True
        keep &= first
    if keep.all():
        return edges
    say(f"leaving out {np.count_nonzero(~keep):,} loops and repeated edges")
    return np.compress(keep, edges, axis=0)


def _lines(path: Path, skip: int) -> Iterator[pa.Array]:
    with path.open("rb") as file:
        start = file.read(4)
    codec = next((name for magic, name in CODECS.items() if start.startswith(magic)), None)
    reading = pyarrow.csv.ReadOptions(column_names=["line"], skip_rows=skip, block_size=1 << 24, encoding="latin-1")
    parsing = pyarrow.csv.ParseOptions(delimiter="\x01", quote_char=False)
    converting = pyarrow.csv.ConvertOptions(column_types={"line": pa.string()})
    with pa.input_stream(path, compression=codec) as stream:
        for block in pyarrow.csv.open_csv(stream, reading, parsing, converting):
            # A byte-order mark, as Latin-1 shows it.
            lines = pc.utf8_trim(pc.replace_substring(block["line"], "\xef\xbb\xbf", ""), " \t")
            comments = pc.or_(pc.starts_with(lines, "#"), pc.starts_with(lines, "%"))
            yield lines.filter(pc.and_not(pc.not_equal(lines, ""), comments))


def _ids(path: Path, survey: str) -> pa.ChunkedArray:
    """All sources and then all targets, as text."""
    layout = re.search(
        r"(\S+)-separated edges, (with a|no) header(?:, from line (\d+))?; "
        r"source in (.+), target in (.+?)(?:; the id |\n|$)",
        survey,
    )
    if not layout:
        raise ValueError(survey)
    separator, headed = SEPARATORS[layout[1]], layout[2] != "no"
    lines = _lines(path, skip=int(layout[3]) - 1 - headed if layout[3] else 0)
    blocks = (pc.split_pattern(block, separator) if separator else pc.ascii_split_whitespace(block) for block in lines)
    names = [name.strip('"') for name in layout.groups()[3:]]
    if headed:
        first = next(blocks)
        header = [cell.encode("latin-1").decode(errors="replace").strip(' "') for cell in first[0].as_py()]
        columns = [header.index(name) for name in names]
        rows = itertools.chain([first[1:]], blocks)
    else:
        columns, rows = [int(name.removeprefix("column ")) - 1 for name in names], itertools.chain(blocks)
    cells = [[_unquote(pc.list_element(block, column)) for column in columns] for block in rows]
    return pa.chunked_array([pair[side] for side in (0, 1) for pair in cells])


def _unquote(cells: pa.Array) -> pa.Array:
    cells = pc.ascii_trim(cells, " ")
    if not pc.starts_with(cells, '"').equals(pc.ends_with(cells, '"')):
        raise ValueError("a quoted id holds a separator")
    return pc.ascii_trim(cells, '"')


def _number(ids: pa.ChunkedArray) -> Integers:
    """Keeps ids that are small plain integers, since their order may carry locality."""
    try:
        numbers = ids.cast(pa.int64())
        low, high = (bound.as_py() for bound in pc.min_max(numbers).values())
        dense = low >= 0 and high < min(2 * len(ids) + 1000, 2**31 - 1) and numbers.cast(pa.string()).equals(ids)
    except pa.ArrowInvalid:
        dense = False
    if not dense:
        say("numbering the ids from 0, for all engines alike")
        numbers = pa.chunked_array([chunk.indices for chunk in ids.dictionary_encode().chunks])
    return np.ascontiguousarray(numbers.to_numpy().reshape(2, -1).T, dtype=np.int64)
