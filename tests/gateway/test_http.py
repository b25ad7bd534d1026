"""The gateway and the fixture as HTTP servers, on a real socket and on a relay's transport, which has none."""

import asyncio
import gzip
import json
import zlib

import pytest

from bench.common.seeds import HttpRoute
from bench.gateway.fixtures.http import HttpFixture
from bench.gateway.http import zstd
from bench.gateway.server import Gateway
from bench.records.conversation import Reply
from support.providers import Script, http_client, listening

BODY = b'{"model": "m", "max_tokens": 9, "stream": true, "messages": [{"role": "user", "content": "Hello"}]}'
REQUEST = b"POST /v1/messages HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)


@pytest.fixture(autouse=True)
def nothing_is_logged(caplog, capfd):
    yield
    assert (caplog.get_records("call"), capfd.readouterr().err) == ([], "")


class Relay(asyncio.Transport):
    def __init__(self, listener, data):
        super().__init__()
        self.writes, self.ending, self.changed = [], None, asyncio.Event()
        self.protocol = listener.connection()
        self.protocol.connection_made(self)
        self.protocol.data_received(data)

    def write(self, data):
        self.writes.append(bytes(data))
        self.changed.set()

    def is_closing(self):
        return self.ending is not None

    def close(self, ending="close"):
        if not self.ending:
            self.ending = ending
            asyncio.get_running_loop().call_soon(self.protocol.connection_lost, None)

    def abort(self):
        self.close("reset")

    async def until(self, fragment, count=1):
        async with asyncio.timeout(30):
            while b"".join(self.writes).count(fragment) < count:
                self.changed.clear()
                await self.changed.wait()


async def test_drop_on_a_relay_resets_after_the_first_part():
    script = Script(Reply(say="abcd", fault="drop"))
    relay = Relay(Gateway(script), REQUEST)
    await script.was_closed.wait()
    assert relay.ending == "reset"
    assert b"".join(relay.writes).endswith(b'"text":"ab"}}\n\n\r\n')
    assert script.calls == ["heard", "answer", "sent", "closed"]


async def test_drop_on_a_socket_delivers_a_large_first_part_and_then_resets():
    async with listening(Gateway(Script(Reply(say="~" * 6_000_000, fault="drop")))) as url:
        reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
        writer.write(REQUEST)
        received = 0
        with pytest.raises(ConnectionResetError):
            while data := await reader.read(1 << 20):
                received += data.count(b"~")
        writer.close()
    assert received == 3_000_000


async def test_chunk_is_bytes_for_each_write_and_splits_characters():
    script = Script(Reply(say="🙂🙂", chunk=3))
    relay = Relay(Gateway(script), REQUEST)
    await script.was_closed.wait()
    pieces = [write.split(b"\r\n")[1] for write in relay.writes[1:-1]]
    assert {len(piece) for piece in pieces[:-1]} == {3}
    assert b"".join(pieces).decode().count("🙂") == 2


async def test_a_stall_keeps_alive_until_the_gateway_closes(monkeypatch):
    monkeypatch.setattr("bench.gateway.delivery.KEEP_ALIVE_INTERVAL", 0.001)
    script = Script(Reply(say="abcd", fault="stall"))
    gateway = Gateway(script)
    relay = Relay(gateway, REQUEST)
    await relay.until(b"event: ping", 2)
    await gateway.close()
    assert (relay.ending, script.calls) == ("close", ["heard", "answer", "sent", "closed"])


async def test_a_held_request_is_cancelled_when_its_client_leaves():
    script = Script(asyncio.Event().wait)
    relay = Relay(Gateway(script), REQUEST)
    await script.was_asked.wait()
    relay.close()
    await script.was_closed.wait()
    assert script.calls == ["heard", "answer", "closed"]


async def test_a_model_that_raises_gives_a_500():
    async def fail():
        raise KeyError("private")

    script = Script(fail)
    relay = Relay(Gateway(script), REQUEST)
    await script.was_closed.wait()
    assert b"".join(relay.writes).startswith(b"HTTP/1.1 500")
    assert b"private" not in b"".join(relay.writes)
    assert script.calls == ["heard", "answer", "closed"]


async def test_expect_continue_is_answered():
    head, body = REQUEST.split(b"\r\n\r\n")
    relay = Relay(Gateway(Script()), head + b"\r\nExpect: 100-continue\r\n\r\n")
    await relay.until(b"100 Continue")
    relay.protocol.data_received(body)
    await relay.until(b"message_stop")


async def test_bytes_that_are_not_http_are_reported():
    script, fixture = Script(), HttpFixture()
    for listener in (Gateway(script), fixture):
        await Relay(listener, b"hello there\r\n\r\n").until(b" 400 ")
    assert (script.overruns, len(fixture.requests)) == (["a request to the gateway is not valid HTTP"], 1)


async def post(*bodies, path="/messages", headers=None):
    script = Script()
    async with listening(Gateway(script)) as url, http_client() as http:
        return [await http.post(url + path, content=body, headers=headers) for body in bodies][-1], script


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(BODY, mtime=0)),
        ("gzip", gzip.compress(BODY[:9], mtime=0) + gzip.compress(BODY[9:], mtime=0)),
        ("deflate", zlib.compress(BODY)),
        ("deflate", zlib.compress(BODY, wbits=-15)),
        ("zstd", zstd.compress(BODY)),
        ("zstd", zstd.compress(BODY[:9]) + zstd.compress(BODY[9:])),
        ("identity", b"\xef\xbb\xbf" + BODY),
    ],
    ids=["gzip", "two members", "zlib", "raw deflate", "zstd", "two frames", "byte-order mark"],
)
async def test_encoded_bodies_are_read(encoding, body):
    _, script = await post(body, headers={"Content-Encoding": encoding})
    assert script.traffic[0].body.endswith(BODY.decode())
    assert script.requests[0].messages[0].text == "Hello"


@pytest.mark.parametrize(
    ("body", "encoding", "status", "reason"),
    [
        (BODY, "br", 415, "'br'"),
        (BODY, "zstd", 400, "not valid zstd"),
        (zstd.compress(BODY)[:-3], "zstd", 400, "not valid zstd"),
        (zstd.compress(b" " * 10**7), "zstd", 413, "a request is larger"),
        (gzip.compress(BODY)[:-9], "gzip", 400, "not valid gzip"),
        (b"{", "", 400, "not a JSON object"),
        (b"[]", "", 400, "not a JSON object"),
        (b"[" * 5000, "", 400, "not a JSON object"),
        (b" " * 10_001, "", 413, "a request is larger"),
        (gzip.compress(b" " * 10_001), "gzip", 413, "a request is larger"),
    ],
    ids=["br", "no zstd", "cut zstd", "large zstd", "cut gzip", "cut JSON", "a list", "deep", "large", "large gzip"],
)
async def test_an_unreadable_body_is_an_overrun(body, encoding, status, reason, monkeypatch):
    monkeypatch.setattr("bench.gateway.http.REQUEST_LIMIT", 10_000)
    response, script = await post(body, headers={"Content-Encoding": encoding})
    assert (response.status_code, script.calls) == (status, ["heard"])
    assert reason in script.overruns[0]


async def test_the_total_is_limited(monkeypatch):
    monkeypatch.setattr("bench.gateway.http.TOTAL_LIMIT", 10_000)
    response, script = await post(*[BODY + b" " * size for size in (4000, 4001, 4002)])
    assert (response.status_code, len(script.requests)) == (413, 2)
    assert "together" in script.overruns[0]


async def test_what_requests_repeat_counts_once_towards_the_total(monkeypatch):
    monkeypatch.setattr("bench.gateway.http.TOTAL_LIMIT", 10_000)
    response, script = await post(*[BODY + b" " * 4000] * 5)
    assert (response.status_code, len(script.requests)) == (200, 5)


async def test_an_unknown_route_is_heard_and_named():
    headers = [(b"X-Twice", b"a"), (b"x-twice", b"\xff")]
    response, script = await post(b"secret", path="/api/show?q=%20", headers=headers)
    assert response.status_code == 404
    assert "no route for POST /api/show" in response.json()["error"]["message"]
    (traffic,) = script.traffic
    assert (traffic.url, traffic.body, traffic.headers["x-twice"]) == ("/api/show?q=%20", "secret", "a, \xff")


async def test_a_lone_surrogate_in_a_request_is_harmless():
    body = {"model": "\ud800", "messages": [{"role": "user", "content": "Hello"}]}
    response, _ = await post(json.dumps(body).encode(), path="/proxy/chat/completions/")
    assert response.json()["model"] == "\ud800"


async def test_the_fixture_serves_and_records():
    fixture = HttpFixture()
    async with listening(fixture) as url, http_client() as http:
        assert (await http.get(f"{url}/é x")).status_code == 404
        headers = {"X-Note": "a\r\nX-Injected: b\ud800", "content-type": "text/html", "Content-Length": "1"}
        fixture.routes.seed({"/é x": [HttpRoute(201, headers, "héllo\ud800")]})
        response = await http.post(f"{url}/é x?q=1", content="data")
    assert (response.status_code, response.text, response.headers["content-type"]) == (201, "héllo?", "text/html")
    assert response.headers["x-note"] == "a X-Injected: b"
    assert [(each.method, each.url, each.body) for each in fixture.requests] == [
        ("GET", "/%C3%A9%20x", ""),
        ("POST", "/%C3%A9%20x?q=1", "data"),
    ]


@pytest.mark.parametrize(("method", "target"), [("GET", "http://site.invalid/a?b=1"), ("CONNECT", "site.invalid:443")])
async def test_the_fixture_records_and_refuses_proxy_requests(method, target):
    fixture = HttpFixture()
    fixture.routes.seed({"/a": [HttpRoute()]})
    await Relay(fixture, f"{method} {target} HTTP/1.1\r\nHost: site.invalid\r\n\r\n".encode()).until(b"HTTP/1.1 502")
    await fixture.close()
    assert [(each.method, each.url) for each in fixture.requests] == [(method, target)]
