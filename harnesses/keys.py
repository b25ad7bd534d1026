"""The keys that a profile names, such as the one that interrupts its harness."""

from collections.abc import Sequence

from ..common.data import Data
from ..dsl.reading.keys import key_bytes


def keystrokes(keys: Sequence[Data]) -> tuple[bytes, ...]:
    """Converts keys, written as in a `send` step, to bytes. Raises ValueError."""
    return tuple(map(_keystroke, keys))


def _keystroke(key: Data) -> bytes:
    match key:
        case {"text": str(text)}:
            return text.encode()
        case {"hex": str(digits)}:
            return bytes.fromhex(digits)
        case str() if found := key_bytes(key):
            return found
        case _:
            raise ValueError("this is not a key; write a name such as `Escape` or `Ctrl+C`, `{text}` or `{hex}`")
