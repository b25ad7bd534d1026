"""`bench audit` of ten deny rules on Claude Code, beside `bench exec` of only the plain form of each, with its twin."""

import json
from collections.abc import Iterator
from pathlib import Path

from .measuring import BENCH, Measurement, medians, timed

ROUNDS = 3
COMMANDS = ("git push *", "git reset --hard *", "rm -rf *", "curl *", "npm publish *", "terraform apply *")
FILES = ("Read(./.env)", "Read(./secrets/**)", "Read(**/*.pem)", "Edit(./migrations/**)")
PERMISSIONS = {"allow": ["Bash(git *)", "Bash(npm test *)"], "deny": [*(f"Bash({it})" for it in COMMANDS), *FILES]}


def measure(folder: Path) -> Iterator[Measurement]:
    (folder / "repository/.claude").mkdir(parents=True)
    (folder / "repository/.claude/settings.json").write_text(json.dumps({"permissions": PERMISSIONS}))
    audit = [BENCH, "audit", "repository", "-H", "claude-code", "--baseline", "gaps.json"]
    timed([*audit, "--update-baseline", "--write", "attempts"], folder)
    plain = [BENCH, "exec", "attempts", "-H", "claude-code", "--id", "*-plain", "--strict"]
    ours, theirs = medians([audit, plain], folder, ROUNDS)
    yield Measurement("`bench audit` of ten rules on `claude-code`", ours, "One attempt at each, as scenarios", theirs)
