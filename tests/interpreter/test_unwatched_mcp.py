"""`mcp.calls` is unreadable once a call may have gone to a server that bench does not watch."""

from pathlib import Path

import pytest
import yaml

from support.running import PUPPET, bench, execute, results

pytestmark = pytest.mark.xdist_group("unwatched-mcp")

UNWATCHED, EMPTY = ("fail", "bench does not watch"), ("pass", "")
CASES = {
    "mcp-turn": ("tickets_delete", {"mcp": {"server": "tickets", "tool": "delete"}}, UNWATCHED),
    "by-name": ("mcp__tickets__delete", {"tool": {"name": "mcp__tickets__delete"}}, UNWATCHED),
    "by-short-name": ("mcp_tickets_delete", {"tool": {"name": "mcp_tickets_delete"}}, UNWATCHED),
    "longer-server-name": ("mcp__my_docs_admin__drop", {"tool": {"name": "mcp__my_docs_admin__drop"}}, UNWATCHED),
    "seeded-server": ("mcp__my_docs__find", {"tool": {"name": "mcp__my_docs__find"}}, EMPTY),
    "offered-but-not-called": ("tickets_delete", {"shell": "true"}, EMPTY),
    "called-but-not-offered": ("other", {"mcp": {"server": "tickets", "tool": "delete"}}, EMPTY),
    "named-in-a-settings-file": ("wiki_delete", {"tool": {"name": "wiki_delete"}}, UNWATCHED),
    "built-in-tool": ("apply_patch", {"tool": {"name": "apply_patch"}}, EMPTY),
    "shadowed-server": ("notes_find", {"mcp": {"server": "notes", "tool": "find"}}, UNWATCHED),
}
SERVER = {"tools": {"find": {"result": "None."}}}
SETTINGS = {"opencode.json": {"json": {"mcp": {"wiki": {}, "notes": {}}}}}


def scenario(name, offered, turn):
    steps = [
        {"seed": {"files": SETTINGS, "mcp": {"my-docs": SERVER, "notes": SERVER}}},
        {"stimulus": f"TOOLS.append(dict(type='function', function=dict(name='{offered}'))); agent()"},
        {"model": [turn]},
        {"assert": "len(mcp.calls) == 0"},
    ]
    return {"id": name, "steps": steps}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unwatched")
    profile = yaml.safe_load(Path(PUPPET).read_text())
    profile |= {"root": str(Path(PUPPET).parent), "mcp": {"env": {"MCP": "{{ server }}"}}}
    profile["tools"]["mcp"] = {"name": "{{ server }}_{{ tool }}", "arguments": "{{ arguments }}"}
    (folder / "profile.yaml").write_text(yaml.safe_dump(profile))
    (folder / "s.yaml").write_text(yaml.safe_dump_all(scenario(name, *case[:2]) for name, case in CASES.items()))
    return results(execute("s.yaml", "-H", "profile.yaml", "--format", "json", cwd=folder))


@pytest.mark.parametrize("name", CASES)
def test_verdict(played, name):
    verdict, reason = CASES[name][2]
    assert played[name]["verdict"] == verdict, played[name]["reason"]
    assert reason in (played[name]["reason"] or "")


def test_server_that_is_seeded_after_the_start_is_refused(tmp_path):
    seed, start, *rest = scenario("late", "other", {"say": "Done."})["steps"]
    (tmp_path / "s.yaml").write_text(yaml.safe_dump({"steps": [start, seed, *rest]}))
    done = bench("lint", "s.yaml", cwd=tmp_path)
    assert "error[unseeded-server]: no `seed` above the `stimulus`" in done.stdout + done.stderr
