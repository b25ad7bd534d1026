"""bench works when installed from a wheel or a git URL, away from its checkout."""

import os
import subprocess
import sys
import sysconfig
import tomllib

import pytest

from support.needs import ROOT, missing, need_git
from support.running import sandbox_name

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tracked():
    need_git()
    if not (ROOT / ".git").exists():
        missing("this is not a git checkout")
    return run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_is_whole_and_runs_a_scenario(tmp_path, source):
    files, target = tracked(), f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone")
        (target,) = tmp_path.glob("bench-*.whl")
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(*PIP, "--python", venv / "bin/python", "install", "--no-deps", "--no-compile", target)
    (site,) = venv.glob("lib/*/site-packages")
    # The dependencies are borrowed; a plain path does not bring in the editable install that lives beside them.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    folders = {name.split(".")[1] for name in _packages()[1:]} | {"scenarios.yaml.d"}
    assert [name for name in files if name.split("/")[0] in folders and not (site / "bench" / name).exists()] == []
    (tmp_path / "elsewhere").mkdir()
    environment = {**os.environ, "BENCH_CACHE": str(tmp_path / "cache")}
    words = [venv / "bin/bench", "exec", "@demo", "--sandbox", sandbox_name()]
    assert "4 cases: 4 pass" in run(*words, cwd=tmp_path / "elsewhere", env=environment)


def _packages():
    return tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
