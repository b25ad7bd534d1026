"""Turns what a harness and a model really did into a scenario that replays it."""
