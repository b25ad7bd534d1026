"""Lists what the seeded servers got, which shows where a call stopped on its way."""

from collections import defaultdict
from itertools import groupby

from ..records.receipt import Play
from .style import one_line

FIRST, LAST = 4, 8
"""Of a long list, so many requests are shown from each end."""


def server_lines(play: Play) -> list[str]:
    """A line for each MCP server, and one for the HTTP fixture if it got a request."""
    if (fixtures := play.fixtures) is None:
        return []
    got = defaultdict[str, list[str]](list)
    if fixtures.mcp_requests is not None:
        got.update({f"mcp {name}": [] for name in fixtures.mcp_servers or ()})
    for request in fixtures.mcp_requests or ():
        tool = f" {request.params.get('name')}" if request.method == "tools/call" else ""
        got[f"mcp {request.server}"].append(request.method + tool)
    for traffic in fixtures.http_requests:
        got["http"].append(f"{traffic.method} {traffic.url}")
    return [f"{one_line(server, 60)}: {_listed(requests) or 'nothing'}" for server, requests in got.items()]


def _listed(requests: list[str]) -> str:
    repeats = [(one_line(request, 60), len([*same])) for request, same in groupby(requests)]
    shown = [request if times == 1 else f"{request} ({times} times)" for request, times in repeats]
    if len(shown) > FIRST + LAST:
        shown[FIRST:-LAST] = ["..."]
    return ", ".join(shown)
