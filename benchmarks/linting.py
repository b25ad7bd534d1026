"""`bench lint` beside check-jsonschema on one file, and beside itself on a tenth of the scenarios."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..schemas import load_schema
from .measuring import BENCH, Measurement, medians, peer, timed

PEER = "check-jsonschema==0.40.0"
# Each has texts and expressions of its own, so that no cache makes many look cheaper than they are.
SCENARIO = """summary: Scenario NUMBER changes a note.
steps:
  - seed:
      files:
        note-NUMBER.txt: "old NUMBER\\n"
  - stimulus: Change note NUMBER.
  - model:
      - read: note-NUMBER.txt
      - write: {path: note-NUMBER.txt, content: "new NUMBER\\n"}
  - assert:
      - exit == 0
      - file("note-NUMBER.txt").text == "new NUMBER\\n"
"""


def write_pack(folder: Path, size: int) -> Path:
    (pack := folder / f"pack-{size}").mkdir()
    for number in range(size):
        (pack / f"note-{number}.yaml").write_text(SCENARIO.replace("NUMBER", str(number)))
    return pack


def measure(folder: Path) -> Iterator[Measurement]:
    file = write_pack(folder, 1) / "note-0.yaml"
    (folder / "schema.json").write_text(json.dumps(load_schema("scenario")))
    theirs = [peer(PEER) / "check-jsonschema", "--schemafile", "schema.json", file]
    ours, other = medians([[BENCH, "lint", "--strict", file], theirs], folder, rounds=9)
    yield Measurement("`bench lint` of one file", ours, PEER.replace("==", " "), other)
    few, many = (timed([BENCH, "lint", "--strict", write_pack(folder, n)], folder).seconds for n in (1_000, 10_000))
    yield Measurement("`bench lint` of 10,000 scenarios", many, "1,000", few)
