"""The peers that `compare peers` knows. To add one, write a module with a `PEER`, and list it here."""

from .base import Peer

# Programs that the user builds, and names with --gap DIR, --risgraph PATH, --graphbolt PATH or --dfp PATH.
PROGRAMS: list[Peer] = []
