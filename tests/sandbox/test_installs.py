from pathlib import Path

import pytest

from bench.sandbox import installation


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def make(home, files):
    for name, content in files.items():
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content.startswith("->"):
            path.symlink_to(content[2:].format(home=home))
        else:
            path.write_text(content.format(home=home))
            path.chmod(0o755)


def needs(home, program):
    return sorted(str(path.relative_to(home)) for path in installation(home / program))


@pytest.mark.parametrize(
    "start", ["#!{home}/env/bin/python\n", "#!/bin/sh\n'''exec' \"{home}/env/bin/python\" \"$0\"\n"]
)
def test_a_script_brings_its_virtualenv_and_the_python_behind_that(home, start):
    make(
        home,
        {
            "py/3.12/bin/python3": "",
            "py/3.12/lib/os.py": "",
            "env/pyvenv.cfg": "home = {home}/py/3.12/bin\n",
            "env/bin/python": "->{home}/py/3.12/bin/python3",
            "tools/agent": start,
            ".local/bin/agent": "->../../tools/agent",
        },
    )
    assert needs(home, ".local/bin/agent") == [".local/bin/agent", "env", "py/3.12", "tools/agent"]


def test_a_node_package_brings_its_modules_and_the_node_on_the_path(home, monkeypatch):
    make(
        home,
        {
            ".nvm/v22/bin/node": "",
            ".nvm/v22/lib/x": "",
            "app/node_modules/agent/cli.js": "#!/usr/bin/env -S node --flag\n",
            "app/node_modules/.bin/agent": "->../agent/cli.js",
        },
    )
    monkeypatch.setenv("PATH", str(home / ".nvm/v22/bin"))
    assert needs(home, "app/node_modules/.bin/agent") == [".nvm/v22", "app/node_modules"]


@pytest.mark.parametrize("prefix", ["", ".local/"])
def test_never_the_whole_home(home, prefix):
    make(home, {f"{prefix}bin/python3": "", f"{prefix}lib/python3.12/os.py": ""})
    assert needs(home, f"{prefix}bin/python3") == [f"{prefix}bin/python3", f"{prefix}lib/python3.12"]


def test_system_programs_missing_ones_and_loops_need_nothing(home):
    make(home, {"loop": "->loop"})
    assert [installation(path) for path in (Path("/bin/sh"), home / "absent", home / "loop")] == [(), (), ()]
