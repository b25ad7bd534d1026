"""Keys of a seeded MCP server that cannot take effect are refused."""

import pytest

import bench


@pytest.mark.parametrize(
    ("server", "rule"),
    [
        ("{bearer: x, tools: {t: {}}}", "missing-key"),
        ("{command: x, transport: http}", "conflicting-keys"),
        ("{command: x, stateless: false}", "conflicting-keys"),
        ("{command: x, expire: true}", "conflicting-keys"),
        ("{tools: {t: {delay: soon}}}", "bad-value"),
    ],
)
def test_a_wrong_server_is_refused(tmp_path, server, rule):
    steps = f"[seed: {{mcp: {{shop: {server}}}}}, stimulus: Go., assert: len(mcp.requests) > 0]"
    (tmp_path / "s.yaml").write_text(f"steps: {steps}\n")
    assert [found.rule for found in bench.lint(tmp_path / "s.yaml")] == [rule]
