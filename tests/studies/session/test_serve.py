"""`serve`: the MCP tools through the SDK's client, the routes, and the page in a browser."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import aiohttp
import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from bench.studies.session.dashboard import dashboard
from bench.studies.session.library import LogLibrary
from support.browser import launched
from support.running import BENCH

MARKUP = "<img src=x onerror=document.title=1><b>bold"


@contextmanager
def serving(*words):
    command = [*BENCH, "session", "serve", "--port", "0", *words]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stderr.readline().removeprefix("Dashboard: ").strip()
        finally:
            process.kill()


async def test_the_eight_tools(logs, tmp_path):
    name = tmp_path.name
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        env = {"HARNESS_LOGS_ROOT": str(tmp_path), "HARNESS_DASHBOARD_PORT": str(port)}
        server = StdioServerParameters(command=BENCH[0], args=[*BENCH[1:], "session", "serve"], env=env)
        async with Client(server) as client, aiohttp.ClientSession() as http:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                text = result.content[0].text
                assert result.is_error == text.startswith("ERROR: ")
                return text if result.is_error else json.loads(text)

            assert " ".join(tool.name for tool in (await client.list_tools()).tools) == (
                "list_sessions refresh get_session get_score get_trace get_tool_calls get_diffs get_dashboard_url"
            )
            summary = {"id": name, "logs_dir": str(logs), "project": "slugify", "model": "example", "date": ""}
            assert await call("list_sessions") == {"root": str(tmp_path), "count": 1, "sessions": [summary]}
            whole = await call("get_session", session_id=name)
            assert [whole[key] for key in ("session", "step_count", "tool_call_count", "diff_count")] == [
                summary,
                5,
                10,
                5,
            ]
            assert whole["score"] == await call("get_score", session_id=name)
            assert (whole["score"]["score"], whole["meta"]["user_interventions"][0]["step"]) == (0.745, 3)
            trace = await call("get_trace", session_id=name, limit=2)
            assert (trace["total"], [step["phase"] for step in trace["trace"]]) == (5, ["SCAFFOLD", "FAILED"])
            failed = {"step": 2, "tool": "Bash", "input": "pytest -q", "output_summary": "3 of 9 tests did not pass"}
            assert await call("get_tool_calls", session_id=name, only_failed=True, limit=1) == {
                "session_id": name,
                "total": 2,
                "tool_calls": [failed | {"timestamp": None, "success": False}],
            }
            assert [d["step"] for d in (await call("get_diffs", session_id=name, only_wasted=True))["diffs"]] == [2, 3]

            broken = shutil.copytree(logs, tmp_path / "broken")
            (broken / "tool_calls.json").write_text("[\n")
            (broken / "session_meta.json").write_text('{"project": "\\ud800"}')
            assert await call("refresh") == {"refreshed": True, "count": 2}
            assert (await call("list_sessions"))["sessions"][1]["project"] == "\ud800"
            assert "tool_calls.json:2" in await call("get_score", session_id="broken")
            assert "unknown session" in await call("get_score", session_id="agent_logs/..")
            assert "limit" in await call("get_trace", session_id=name, limit=0)

            url = (await call("get_dashboard_url"))["url"]
            assert url.startswith("http://127.0.0.1:") and not url.endswith(f":{port}")
            status = await (await http.get(f"{url}/api/status")).json()
            assert status == {"mcp_connected": True, "root": str(tmp_path)}


def test_sessions_of_one_name_are_all_listed(logs, tmp_path):
    for folder in ("root/a", "root/a/agent_logs", "root/b/agent_logs", "root/c/too/deep"):
        shutil.copytree(logs, tmp_path / folder)
    assert list(LogLibrary(tmp_path / "root").folders()) == ["a", "a-2", "b"]


async def test_routes_answer_only_their_own_site(logs, tmp_path):
    async with dashboard(LogLibrary(logs), 0) as url, aiohttp.ClientSession(url) as http:
        assert (await (await http.get(f"/api/sessions/{tmp_path.name}/score")).json())["grade"] == "B"
        assert (await http.get("/api/sessions/absent")).status == 404
        assert (await http.get("/api/sessions/absent/score")).status == 404
        port = url.rpartition(":")[2]
        for headers, status in [
            ({"Origin": url}, 200),
            ({"Host": f"localhost:{port}"}, 200),
            ({"Host": f"other.example:{port}"}, 403),
            ({"Host": f"127.0.0.1.other.example:{port}"}, 403),
            ({"Origin": "http://other.example"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            for method, route in (("GET", "/"), ("GET", "/api/sessions"), ("POST", "/api/refresh")):
                assert (await http.request(method, route, headers=headers)).status == status, (headers, route)


@pytest.mark.parametrize("address", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_routes_answer_only_their_own_user(logs, address):
    if os.geteuid() != 0 or (":" in address and not os.path.exists("/proc/net/tcp6")):
        pytest.skip("it needs root to act as another user, and IPv6 for an IPv6 address")
    with serving(logs) as (_, url):
        port = url.rpartition(":")[2]
        request = f"GET /api/sessions HTTP/1.0\\r\\nHost: 127.0.0.1:{port}\\r\\n\\r\\n"
        command = ["bash", "-c", f"exec 3<>/dev/tcp/{address}/{port}; printf '{request}' >&3; cat <&3"]
        replies = [subprocess.check_output(command, user=user, cwd="/", text=True) for user in (0, 65534)]
        assert [reply.split()[1] for reply in replies] == ["200", "403"]


@pytest.mark.parametrize(("ending", "code"), [("stdin", 0), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_the_server_ends(logs, ending, code):
    with serving(logs) as (process, _):
        if ending == "stdin":
            process.stdin.close()
        else:
            process.send_signal(ending)
        assert (process.wait(30), process.stderr.read()) == (code, "")


def test_without_the_sdk(session, monkeypatch):
    monkeypatch.delitem(sys.modules, "bench.studies.session.tools", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    done = session("serve")
    assert done.exit_code == 3 and "`mcp` extra" in done.stderr and "--dashboard-only" in done.stderr


def test_the_page(session, logs, tmp_path):
    with serving(tmp_path, "--dashboard-only") as (process, url), launched() as browser:
        page = browser.new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.clock.install()
        page.goto(url)
        expect(page.locator(".score")).to_have_text(["0.745", "B"])
        expect(page.locator(".metrics strong")).to_have_text(["0.800", "1.000", "0.800", "0.500", "0.750", "0.401"])
        expect(page.locator("section > h2")).to_have_text(
            ["Trace (5)", "Tool calls (10)", "Diffs (5)", "Interventions (1)"]
        )
        expect(page.locator("#status")).to_have_text("No MCP client")
        assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--accent')")

        expect(page.locator(".weight")).to_have_text([f"weight {share}%" for share in (30, 18, 15, 15, 12, 10)])

        # A session that is listed first appears, and the log is unreadable for a moment.
        page.set_viewport_size({"width": 390, "height": 700})
        shutil.copytree(logs, tmp_path / "aaa")
        chosen, trace = page.locator("nav [aria-current]"), page.locator(".scroll").first
        chosen.focus()
        trace.evaluate("box => { box.scrollIntoView(); box.scrollLeft = 20; }")
        for calls, told in (("[", "as it was before"), ("[]", "it has no calls, though trace.md names tools")):
            (logs / "tool_calls.json").write_text(calls)
            page.clock.fast_forward(5000)
            expect(page.locator(".notice")).to_contain_text(told)
            expect(page.locator("nav strong")).to_have_text(["aaa", tmp_path.name])
            expect(chosen).to_contain_text(tmp_path.name)
            expect(chosen).to_be_focused()
            left, top = trace.evaluate("box => [box.scrollLeft, box.getBoundingClientRect().top]")
            assert (left, top) == (20, pytest.approx(0, abs=2))

        odd = "<b>{50%} #?é"
        session("init", odd)
        page.get_by_role("button", name="Refresh").click()
        page.get_by_role("link", name=odd).click()
        expect(page.locator(".notice")).to_contain_text("no steps")
        session("log", odd, "--goal", MARKUP, "--result", MARKUP, "--modified", MARKUP, "--call", "ok", *[MARKUP] * 3)
        page.clock.fast_forward(5000)
        expect(page.get_by_role("cell", name=MARKUP)).to_have_count(6)
        assert (page.locator("img, b").count(), page.title(), problems) == (0, "bench sessions", [])

        process.kill()
        process.wait()
        page.clock.fast_forward(5000)
        expect(page.locator("#status")).to_have_text("Server stopped")
