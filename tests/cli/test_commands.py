"""What holds for every command: options of one name agree, the manual lists them, and a refusal has one form."""

import os
import subprocess
from collections import defaultdict

import click
import pytest

from bench import cli
from support.needs import ROOT
from support.running import BENCH, bench


def commands(group=cli.bench, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command, (*path, name)) if isinstance(command, click.Group) else [((*path, name), command)]


def options():
    return [(path, one) for path, command in commands() for one in command.params if isinstance(one, click.Option)]


def test_every_option_has_help():
    assert [(path, option.opts) for path, option in options() if not option.help] == []


def test_an_option_is_spelled_alike_in_every_command():
    spellings, harnesses = defaultdict(set), set()
    for _, option in options():
        for name in option.opts:
            spellings[name].add(frozenset(option.opts))
        harnesses |= {(option.metavar, option._custom_shell_complete)} if "-H" in option.opts else set()
    assert [name for name, found in spellings.items() if len(found) > 1] == []
    assert len(harnesses) == 1


def test_the_manual_has_every_command_and_every_option_of_exec():
    page = (ROOT / "docs/commands.md").read_text()
    assert [name for name in cli.COMMANDS if f"`{name}" not in page] == []
    spellings = [option.opts for path, option in options() if path == ("exec",)]
    assert [names for names in spellings if not any(f"`{name}" in page for name in names)] == []


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["exce"], 2, "did you mean `bench exec`?"),
        (["run", "a.yaml"], 2, "did you mean `bench exec`?"),
        (["exec", "@tasks", "--model", "m", "--max-cost", "nan"], 2, "is not an amount"),
        (["list", "@demo", "--family", "demoo"], 5, "--family `demoo` matches no scenario; did you mean `demo`?"),
        (["list", "@demo", "@tasks", "--id", "write-lands", "--family", "web-development"], 5, "at once"),
        (["report", "latest"], 2, "there is no run under"),
        (["report", "\x1b[2J\n::error::x"], 2, "\\u001b[2J\n:\\:error::x does not exist"),
    ],
)
def test_a_refusal_says_why(tmp_path, words, code, said):
    done = bench(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (code, "")
    assert "Error: " in done.stderr and said in done.stderr


def test_a_reader_that_has_gone_does_not_read_as_a_failed_scenario():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*BENCH, "schema"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (3, b"")
