"""The docs' examples work as printed.

A page is followed from an empty folder. A code block after "… `NAME`:" is saved under that name. In a `console`
block each `$` line is run, and each line under it must be in what that printed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harnesses.profile import bundled_names
from support.needs import ROOT, need_git
from support.running import bench, execute, need_bubblewrap, need_harness

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("scenarios.yaml.d/*/README.md"))]
BLOCK = re.compile(r"(?:`([\w./-]+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    return BLOCK.findall(page.read_text())


@pytest.mark.harness
@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=name_of)
def test_a_page_can_be_followed(tmp_path, page):
    need_bubblewrap()
    need_git()
    for name in bundled_names():
        if re.search(rf"(?m)^\$ bench harness install .*\b{name}\b", page.read_text()):
            need_harness(name)
    if "From a checkout" in page.read_text():
        (tmp_path / "studies").symlink_to(ROOT / "studies")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "NO_COLOR": "1", "PATH": path}
    for name, language, text in blocks(page):
        if name and language != "console":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        for part in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else ():
            command, *expected = part.splitlines()
            done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
            printed = done.stdout + done.stderr
            assert expected or done.returncode == 0, f"{command}\n{printed}"
            assert [line for line in expected if line not in printed] == [], f"{command}\n{printed}"


@pytest.fixture
def scenarios(tmp_path):
    """Saves the whole scenarios of the reference pages."""
    need_git()
    pages = [ROOT / f"docs/{name}.md" for name in ("cookbook", "language", "mcp", "model", "tasks", "verdicts")]
    scenarios = [text for page in pages for _, kind, text in blocks(page) if kind == "yaml" and "steps:\n" in text]
    for number, text in enumerate(scenarios):
        (tmp_path / f"example-{number}.yaml").write_text(text)
    return scenarios


def test_whole_scenarios_lint_clean_and_pass(tmp_path, scenarios):
    linted = bench("lint", "--strict", ".", cwd=tmp_path)
    assert linted.returncode == 0, linted.stdout
    done = execute(".", cwd=tmp_path)
    assert f"{len(scenarios)} cases: {len(scenarios)} pass" in done.stdout, done.stdout


def test_no_whole_scenario_passes_on_a_harness_that_does_nothing(tmp_path, scenarios):
    shutil.copytree(ROOT / "harnesses/reference", tmp_path / ".idle")
    (tmp_path / ".idle/src/yuyao/__init__.py").write_text("import os\nos._exit(0)\n")
    done = execute(".", "--harness-root", ".idle", "--format", "json", cwd=tmp_path)
    verdicts = [result["verdict"] for result in json.loads(done.stdout)["results"]]
    assert len(verdicts) == len(scenarios)
    assert set(verdicts) <= {"fail", "inconclusive"}, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}, anchor
