"""Improves a harness from its own runs: propose, probe, compose, select and reflect."""
