import shutil

import pytest
from click.testing import CliRunner

from bench.cli.session import command
from support.needs import ROOT


@pytest.fixture
def session(tmp_path, monkeypatch):
    """Runs `bench session` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words, **options: CliRunner().invoke(command, map(str, words), catch_exceptions=False, **options)


@pytest.fixture
def logs(tmp_path):
    """A copy of the example, where the commands look by default."""
    return shutil.copytree(ROOT / "studies/session/example/agent_logs", tmp_path / "agent_logs")
