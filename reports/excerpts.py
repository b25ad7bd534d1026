"""Hides a model's key where an error quotes a user's line. The terminal may be a public CI log."""

import re

_ADDRESS = re.compile(r"""(?i)url["']?\s*:[\s"'\[]*(?:https?://)?(?:([^\s/@]+)@)?[^\s/?#,]*([^\s"',}\]]*)""")
_IN_ADDRESS = re.compile(r"[^/?#]{16,}|(?<=[=#])[^&#/]{8,}")
# A variable's name, which is what `key_env` takes, is written in capitals.
_KEY = re.compile(r"""(?i:key(?:_env)?)["']?\s*:[\s"']*(?=[A-Z\d_-]*[a-z])([\w.-]{16,})""")
_MOST_KEYS = 20


def without_keys(text: str, line: str) -> str:
    """The text, with a `*` for each character of what may be a key in the line. Columns stay where they were."""
    keys: list[str] = _KEY.findall(line)
    for login, rest in _ADDRESS.findall(line):
        keys += [*([f"{login}@"] if login else []), *_IN_ADDRESS.findall(rest)]
    for key in keys[:_MOST_KEYS]:
        # A message may have cut the key short.
        start = re.escape(key[:8]) + (r"[\w.%=&-]*" if len(key) > 8 else "")
        text = re.sub(start, lambda found: "*" * len(found[0]), text.replace(key, "*" * len(key)))
    return text
