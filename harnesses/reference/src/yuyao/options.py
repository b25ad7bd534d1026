"""Splits a command line into options and words. Unlike argparse, it takes a value that starts with a dash."""

from collections.abc import Collection

from .errors import UsageError


class Options:
    def __init__(self, arguments: list[str], valued: Collection[str], switches: Collection[str] = ()) -> None:
        self.words: list[str] = []
        self.given: dict[str, list[str]] = {}
        rest = iter(arguments)
        for argument in rest:
            name, joined, value = argument.partition("=")
            if argument in switches:
                self.given[argument] = []
            elif name in valued:
                value = value if joined else next(rest, None)
                if value is None:
                    raise UsageError(f"{name} needs a value")
                self.given.setdefault(name, []).append(value)
            elif argument.startswith("-"):
                raise UsageError(f"there is no option {name}")
            else:
                self.words.append(argument)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def get(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else None

    def choice(self, name: str, *choices: str) -> str | None:
        value = self.get(name)
        if value is not None and value not in choices:
            raise UsageError(f"{name} takes {' or '.join(choices)}, not {value!r}")
        return value

    def count(self, name: str) -> int | None:
        value = self.get(name)
        if value is not None and not value.isdecimal():
            raise UsageError(f"{name} takes a whole number, not {value!r}")
        return None if value is None else int(value)
