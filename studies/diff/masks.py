"""Replaces what belongs to one run, such as its date, ids, ports and paths, with placeholders such as `<date>`.

The masks are narrow, so that they hide no real change. Only the days of the runs are masked, for example, and not the
date in the name of a beta feature.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from ...common.data import Data
from ...records.evidence import Evidence

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX_ID = re.compile(r"(?<![0-9a-z])[0-9a-f]{24,}(?![0-9a-z])")
_CHECKSUM = re.compile(r"(?<=\bcch=)[0-9a-f]{5}\b")  # Claude Code puts one for each request in its system prompt.
_INSTALL = re.compile(r"(?<![\w.+@/-])/[\w.+@/-]*?/installs/(npm|pip)-[\w.+@!-]+(/node_modules/(@[\w.-]+/)?[\w.-]+)?")
_TIME = r"([T_, ]+(at )?\d\d?[:-]\d\d([:-]\d\d)?(\.\d+)?( ?[AP]M)?(Z|[+-]\d\d:?\d\d)?)?"
_WEEKDAY = r"((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?"
_EPOCH = re.compile(r"(?<![\w.])(\d{10})(\d{3}|\d{6}|\.\d+)?(?!\w)")
_DAY = timedelta(days=1)


class Masks:
    """The masks for both sides. They are the same for both, so that equal texts stay equal."""

    def __init__(self, starts: Iterable[datetime], versions: Iterable[str]) -> None:
        self._starts = list(starts)
        # Take in the days on either side, since a run may pass midnight, or be in another time zone.
        days = {start + offset * _DAY for start in self._starts for offset in (-1, 0, 1)}
        spellings = sorted({spelling for day in days for spelling in _spellings(day)}, key=len, reverse=True)
        self._date = re.compile(rf"(?<!\d){_WEEKDAY}({'|'.join(spellings)}){_TIME}(?!\d)")
        known = "|".join(map(re.escape, sorted(set(versions), key=len, reverse=True))) or "(?!)"
        # A version may be followed by a short fingerprint of the build.
        self._version = re.compile(rf"(?<![\d.-])({known})(\.[0-9a-f]{{3}}\b)?(?!\.?\d)")

    def text(self, text: str, evidence: Evidence) -> str:
        for name, folder in sorted(evidence.dirs.items(), key=lambda pair: -len(pair[1])):
            text = re.sub(rf"{re.escape(folder)}(?![\w-])", f"<{name}>", text)
        for address in _addresses(evidence):
            text = re.sub(rf"{re.escape(address)}(?!\d)", "127.0.0.1:<port>", text)
        text = _CHECKSUM.sub("<id>", _UUID.sub("<id>", _INSTALL.sub("<install>", text)))
        return self._version.sub("<version>", _EPOCH.sub(self._time, self._date.sub("<date>", text)))

    def setting(self, value: Data, evidence: Evidence) -> Data:
        """Masks a setting. Long hexadecimal numbers are ids here; in a file they may be a digest that matters."""
        match value:
            case str():
                return _HEX_ID.sub("<id>", self.text(value, evidence))
            case list():
                return [self.setting(item, evidence) for item in value]
            case dict():
                return {self.text(key, evidence): self.setting(item, evidence) for key, item in value.items()}
            case int() | float():
                return "<time>" if _EPOCH.sub(self._time, str(value)) == "<time>" else value
            case _:
                return value

    def _time(self, number: re.Match[str]) -> str:
        near = any(abs(int(number[1]) - start.timestamp()) < _DAY.total_seconds() for start in self._starts)
        return "<time>" if near else number[0]


def _spellings(day: datetime) -> list[str]:
    """Patterns for the common ways to write this day, and its month."""
    month, number = f"({day:%B}|{day:%b})", f"[ 0]?{day.day}(st|nd|rd|th)?"
    return [
        f"{day:%Y}[-/]{day:%m}[-/]{day:%d}",
        f"0?{day.month}/0?{day.day}/{day:%Y}",
        f"{month} {number},? {day:%Y}",
        f"0?{day.day} {month},? {day:%Y}",
        f"(?<=month is ){month} {day:%Y}",
    ]


def _addresses(evidence: Evidence) -> set[str]:
    """The loopback addresses that bench gave to the gateway and the HTTP fixture."""
    named = {run.traffic[0].headers.get("host", "") for run in evidence.runs if run.traffic} | {evidence.http_url or ""}
    return {address for text in named for address in re.findall(r"127\.0\.0\.1:\d+", text)}
