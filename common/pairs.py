"""`KEY=VALUE` on a command line. The value is JSON if it reads as JSON, and text otherwise."""

import json

from .data import Data


def read_value(text: str) -> Data:
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return text
    return value


def written_pair(key: str, value: Data) -> str:
    is_plain = isinstance(value, str) and value and read_value(value) == value
    return f"{key}={value if is_plain else json.dumps(value)}"
