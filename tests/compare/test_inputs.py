import bz2
import gzip
import http.server
import lzma
import threading

import numpy as np
import pytest

from compare import edge_list
from compare.datasets import download
from compare.process import Failure
from compare.workload import Workload

EDGES = [[3, 1], [1, 2], [5, 3]]
SNAP = b"# Directed graph\r\n# FromNodeId\tToNodeId\r\n3\t1\r\n1\t2\r\n5\t3\r\n"


@pytest.fixture
def read(tmp_path, freshet):
    def call(content, *flags):
        path = tmp_path / "-my $(graph), 'v2'.txt"
        path.write_bytes(content)
        return edge_list.read(path, freshet, list(flags)).tolist()

    return call


@pytest.mark.parametrize(
    "content",
    [
        SNAP,
        gzip.compress(SNAP),
        bz2.compress(SNAP, 1),
        b"3   1 0.5\n\n% a remark in the middle\n 1 2 2\n5\t3 1",
        b"\xef\xbb\xbfsrc,dst\n3,1\n1, 2\n5,3\n",
        b'# export\n\n"time";"target";"source"\n9;"1";3\n9;2;1\n9;3;5\n',
        b"3|1\n1|2\n5|3\n",
    ],
    ids=["snap", "gzip", "bzip2", "blanks", "header", "columns", "bars"],
)
def test_layouts_give_the_same_edges(read, content):
    assert read(content) == EDGES


@pytest.mark.parametrize("ids", ["ann bøb 日本", "7 007 7.0", "7 007 8", "-1 0 1", f"1 2 {2**64 - 1}", f"1 2 {10**12}"])
def test_other_ids_are_numbered_and_stay_distinct(read, ids):
    a, b, c = ids.split()
    assert read(f"src,dst\n{a},{b}\n{b},{c}\n{c},{a}\n".encode()) == [[0, 1], [1, 2], [2, 0]]


def test_columns_can_be_named(read):
    assert read(b"payee,fee,payer\n1,0,3\n2,0,1\n3,0,5\n", "--columns=src=payer,dst=payee") == EDGES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no edges"),
        (b"+ 1 2\n- 1 2\n", "holds updates"),
        (b"% sym unweighted\n1 2\n", "is undirected"),
        (b"1 2\n3\n", ":2:"),
        (gzip.compress(SNAP)[:-12], "freshet failed"),
        (lzma.compress(SNAP), "only Freshet reads"),
        (b'src,dst\n"a,b",c\n"a,d",c\n"a,b",e\n"a,d",f\n', "two ways|only Freshet reads"),
        (b'src,dst\n"a,b",c\n', "two ways|only Freshet reads"),
    ],
)
def test_what_could_be_misread_is_refused(read, content, cause):
    with pytest.raises(Failure, match=cause):
        read(content)


def test_simplify_keeps_first_copies_in_order():
    assert edge_list.simplify(np.array([[3, 1], [2, 2], [1, 3], [3, 1], [0, 1]])).tolist() == [[3, 1], [1, 3], [0, 1]]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_batches_and_the_update_file_are_one_stream(tmp_path, size):
    workload = Workload.create(tmp_path, "path", np.column_stack([np.arange(100), np.arange(1, 101)]))
    rows = [line.split() for line in workload.update_file(5 * size).read_text().splitlines()]
    assert rows[:3] == [["+", "90", "91"], ["-", "0", "1"], ["+", "91", "92"]]
    alive = workload.alive().tolist()
    for number, (added, deleted) in enumerate(workload.batches(size, 5)):
        batch = rows[number * size :][:size]
        for sign, edges in {"+": added, "-": deleted}.items():
            assert edges.tolist() == [[int(u), int(v)] for op, u, v in batch if op == sign]
        alive = [edge for edge in alive + added.tolist() if edge not in deleted.tolist()]
        assert alive == workload.alive((number + 1) * size).tolist()


@pytest.fixture
def mirror(monkeypatch):
    body = gzip.compress(b"# Directed graph\n" + b"".join(b"%d\t%d\n" % (v, v * 7 % 50) for v in range(200)))

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            kind = self.path.split("/")[1]
            content = b"<html>Sign in</html>" if kind == "portal" else body
            self.send_response(404 if kind == "gone" else 200)
            self.send_header("Content-Length", len(content) + (kind == "short"))
            self.end_headers()
            self.wfile.write(content)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_dataset_is_downloaded_once_and_used(compare, mirror, tmp_path):
    source = ["--dataset", "livejournal", "--mirror", f"{mirror.url}/data/", "--cache", tmp_path / "cache"]
    for _ in range(2):
        status, results = compare("scaling", *source, "--sizes", "10")
        assert (status, results["about"]["input"]["edges"]) == (0, 200)
    assert mirror.requests == ["/data/soc-LiveJournal1.txt.gz"]


@pytest.mark.parametrize(("kind", "cause"), [("gone", "404"), ("short", "cut short"), ("portal", "not a gzip")])
def test_a_failed_download_leaves_nothing(mirror, tmp_path, kind, cause):
    with pytest.raises(Failure, match=cause):
        download("livejournal", f"{mirror.url}/{kind}", tmp_path)
    assert not list(tmp_path.iterdir())
