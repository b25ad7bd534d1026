import asyncio
import json

from aiohttp import web

from support.sandboxes import PATIENCE, finished, shell, start_python

CONNECT = "import os, socket, sys, time\ns = socket.create_connection(('localhost', int(sys.argv[1])))\n"


class Peer(asyncio.Protocol):
    def __init__(self, on_connect=lambda transport: None):
        self.on_connect = on_connect
        self.data = bytearray()
        self.paused, self.resumed, self.lost = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def connection_made(self, transport):
        self.transport = transport
        self.on_connect(transport)

    def data_received(self, data):
        self.data += data

    def pause_writing(self):
        self.paused.set()

    def resume_writing(self):
        self.resumed.set()

    def connection_lost(self, error):
        self.lost.set()


async def test_aiohttp_serves_large_bodies_both_ways(sandbox):
    async def echo(request):
        return web.Response(body=await request.content.read())

    client = """
import http.client, os, sys
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
for size in (1, 9_000_000):
    body = os.urandom(size)
    connection.request("POST", "/", body)
    print(connection.getresponse().read() == body)
"""
    process = await start_python(sandbox, client, await sandbox.listen(web.Server(echo)))
    assert (await finished(sandbox, process)).output.head == "True\nTrue\n"


async def test_abort_is_a_reset_after_all_data_and_close_is_not(sandbox):
    client = """
size = 0
try:
    while data := s.recv(65536): size += len(data)
    print(size, "end")
except ConnectionResetError: print(size, "reset")
"""
    for method, ending in (("abort", "reset"), ("close", "end")):
        peer = Peer(lambda transport, method=method: (transport.write(bytes(6_000_000)), getattr(transport, method)()))
        process = await start_python(sandbox, CONNECT + client, await sandbox.listen(lambda peer=peer: peer))
        assert (await finished(sandbox, process)).output.head == f"6000000 {ending}\n"
        assert peer.lost.is_set()


async def test_a_small_write_is_not_held_back(sandbox):
    class Stepper(Peer):
        def data_received(self, data):
            self.transport.write("é".encode()[data[0] :][:1])

    client = "print([list(s.send(bytes([i])) and s.recv(9)) for i in (0, 1)])"
    process = await start_python(sandbox, CONNECT + client, await sandbox.listen(Stepper))
    assert json.loads((await finished(sandbox, process)).output.head) == [[0xC3], [0xA9]]


async def test_the_last_request_arrives_before_the_exit(sandbox):
    peer, at_exit = Peer(), []
    process = await start_python(
        sandbox, CONNECT + "s.sendall(bytes(900_000)); os._exit(0)", await sandbox.listen(lambda: peer)
    )
    sandbox.on_change = lambda: at_exit.append(len(peer.data))
    await asyncio.wait_for(peer.lost.wait(), PATIENCE)
    while process.exit is None:
        await process.streams()
    assert at_exit == [900_000]


async def test_each_side_is_held_back_by_a_slow_other(sandbox):
    peer = Peer(lambda transport: (transport.pause_reading(), transport.write(bytes(20_000_000))))
    client = """
s.settimeout(0.3)
sent = 0
try:
    while sent < 200_000_000: sent += s.send(bytes(65536))
except socket.timeout: pass
open("sent.part", "w").write(str(sent)); os.rename("sent.part", "sent")
input()
s.settimeout(None)
print(len(s.makefile("rb").read(20_000_000)))
"""
    process = await start_python(sandbox, CONNECT + client, await sandbox.listen(lambda: peer), io="pipe")
    sent = int(await shell(sandbox, "until [ -e sent ]; do sleep 0.02; done; cat sent"))
    assert sent < 200_000_000
    assert (peer.paused.is_set(), peer.resumed.is_set(), peer.data) == (True, False, b"")
    peer.transport.resume_reading()
    await process.write(b"\n")
    assert (await finished(sandbox, process)).output.head == "20000000\n"
    await asyncio.wait_for(peer.lost.wait(), PATIENCE)
    assert (peer.resumed.is_set(), len(peer.data)) == (True, sent)
