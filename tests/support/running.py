"""Runs bench as a user does."""

import asyncio
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from bench.harnesses.harness import open_harness
from bench.harnesses.launch import HarnessError
from bench.sandbox import SandboxError, choose_backend
from support.forking import run_forked
from support.needs import missing

PUPPET = str(Path(__file__).with_name("puppet") / "profile.yaml")
BENCH = [sys.executable, "-P", "-m", "bench"]


@cache
def _why_no_bubblewrap():
    try:
        asyncio.run(choose_backend("bubblewrap"))
    except SandboxError as problem:
        return str(problem)
    return None


def sandbox_name():
    """For bench's own harnesses, which may run unisolated on a machine with no sandbox."""
    return "none" if _why_no_bubblewrap() and not os.environ.get("CI") else "bubblewrap"


def need_bubblewrap():
    if problem := _why_no_bubblewrap():
        missing(problem)


def need_harness(name):
    need_bubblewrap()
    try:
        open_harness(name).prepare()
    except HarnessError as problem:
        missing(str(problem))


def bench(*words, cwd, env=None):
    environment = {**os.environ, "NO_COLOR": "1", **(env or {})}
    if env is None:  # Variables may change how Python itself starts, so they get a new process.
        return run_forked([*map(str, words)], cwd, environment)
    return subprocess.run(
        [*BENCH, *map(str, words)], cwd=cwd, env=environment, capture_output=True, text=True, errors="replace"
    )


def execute(*words, cwd, env=None):
    """`bench exec` in the best sandbox that there is."""
    return bench("exec", "--sandbox", sandbox_name(), *words, cwd=cwd, env=env)


def results(done):
    """By id, from a finished `bench exec --format json` on one harness."""
    assert done.stdout, done.stderr
    return {result["id"]: result for result in json.loads(done.stdout)["results"]}
