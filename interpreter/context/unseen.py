"""Finds what an `sh` looks for in folders that it does not share with the harness, such as its empty home."""

import re
from collections.abc import Iterator

_LOOKS = re.compile(r"(?:(?:if|then|!|\(|\{)\s*)*(?:test|\[|ls|cat|grep|find|stat|head|tail|wc|cmp|diff|du)\s")
HOME = re.compile(r"""(?:(?<=\s)~|\$HOME\b|\$\{HOME\})"?(?P<rest>/[^\s"'<>]*)?(?![^\s"'<>])""")
SCRATCH_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")
SCRATCH = re.compile(rf"""(?<=[\s"'])(?P<rest>(?:{"|".join(SCRATCH_FOLDERS)})(?:/[^\s"'<>]*)?)(?![^\s"'<>])""")


def looked_for(command: str, place: re.Pattern[str]) -> Iterator[str]:
    """The paths in this place that the command reads, unless it may have made them first."""
    made: list[str] = []
    for part in re.split(r"[;&|\n)]|\$\(", command):
        looks = _LOOKS.match(part.strip())
        for found in place.finditer(part):
            path = (found["rest"] or "").rstrip("/")
            if not looks or part[: found.start()].rstrip(" \"'").endswith(">"):
                made.append(path)
            elif not any(path.startswith(other) or other.startswith(path) for other in made):
                yield path
