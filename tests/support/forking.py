"""Runs the `bench` program in a fork of a process that has already imported it.

Imports are most of a short command's time, and the tests give about a thousand commands.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["bench.cli.exec", "bench.interpreter.run.runner", "bench.reports.text", "jinja2", "lark"]
)


def run_forked(words, cwd, env):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _FORKS.Process(target=_main, args=(words, cwd, env, streams))
        process.start()
        process.join()
        return subprocess.CompletedProcess(words, process.exitcode, *(it.read_text(errors="replace") for it in streams))


def _main(words, cwd, env, streams):
    for number, path in enumerate(streams, 1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["bench", *words]
    from bench.__main__ import main

    main()
