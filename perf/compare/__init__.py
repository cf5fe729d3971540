"""Freshet beside other engines; scripts/compare runs it, and docs/compare.md describes it."""
