"""A failure shows what the seeded servers got."""

from bench.records.conversation import Traffic
from bench.records.evidence import Evidence, McpRequest
from bench.reports.failure import play_lines
from bench.reports.fixtures import server_lines
from bench.reports.style import Painter
from support.stored import play


def played(**fixtures):
    return play("fail", fixtures=Evidence("agent", None, {}, **fixtures))


def test_each_server_has_a_line():
    calls = [McpRequest("shop", "tools/call", {"name": "order\x1b[31m\n"})] * 2
    failed = played(
        mcp_servers=("shop", "bank"),
        mcp_requests=[McpRequest("shop", "initialize", {}), *calls],
        http_requests=[Traffic("GET", "/page", {}, "")],
    )
    lines = [*play_lines(failed, Painter())]
    shop, *others = lines[lines.index("  the servers got") + 1 :][:3]
    assert shop.startswith("    mcp shop: initialize, tools/call order") and shop.endswith(" (2 times)")
    assert shop.isprintable()
    assert others == ["    mcp bank: nothing", "    http: GET /page"]


def test_a_long_list_keeps_both_ends():
    (line,) = server_lines(played(mcp_requests=[McpRequest("shop", str(n), {}) for n in range(100)]))
    assert line == "mcp shop: 0, 1, 2, 3, ..., 92, 93, 94, 95, 96, 97, 98, 99"


def test_an_older_receipt_does_not_claim_that_a_server_got_nothing():
    assert server_lines(played(mcp_servers=("shop",))) == []
