"""Tokens that a live model's reply reported. Nothing here is ever estimated."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tokens:
    """Each is None if not reported. On every protocol the first four do not overlap, so each can be priced alone."""

    input: int | None = None
    """Input that was neither read from the provider's cache nor written to it."""
    cached_input: int | None = None
    cache_write: int | None = None
    output: int | None = None
    """All output, reasoning included."""
    reasoning: int | None = None
    """The part of `output` that was reasoning."""
    cache_write_1h: int | None = None
    """The part of `cache_write` that is kept for an hour, which costs more."""
