"""The peers that `compare peers` knows. To add one, write a module with a `PEER`, and list it here."""

from . import dfp, gap, graphbolt, igraph, networkit, raphtory, risgraph
from .base import Peer

PACKAGES = [networkit.PEER, networkit.DYNAMIC, igraph.PEER, raphtory.PEER]

# Programs that the user builds, and names with --gap DIR, --risgraph PATH, --graphbolt PATH or --dfp PATH.
PROGRAMS: list[Peer] = [gap.PEER, risgraph.PEER, graphbolt.PEER, dfp.PEER]
