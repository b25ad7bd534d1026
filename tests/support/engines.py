"""A Docker engine that stops for one test only, and what a process has left in the real one."""

import os
import socket
import tempfile
import threading
from contextlib import suppress

import pytest

from support.sandboxes import get_backend


class Relay:
    """Stands in front of the engine. It stops once it has carried `last_straw`, if that is set."""

    def __init__(self, path, engine):
        self.address = f"unix://{path}"
        self.last_straw = None
        self.hangs = False
        self._sockets = [socket.create_server(path, family=socket.AF_UNIX)]
        self._lock, self._stopped = threading.Lock(), False
        threading.Thread(target=self._accept, args=(engine,), daemon=True).start()

    def _accept(self, engine):
        with suppress(OSError):
            while True:
                client = self._sockets[0].accept()[0]
                with self._lock:
                    if self._stopped:
                        return client.close()
                    ends = [client, socket.socket(socket.AF_UNIX)]
                    ends[1].connect(engine)
                    self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()
        return None

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                with self._lock:
                    is_last = self.last_straw and self.last_straw in data
                    self.hangs, passes = self.hangs or is_last, not self.hangs
                if passes:
                    sink.sendall(data)
                if is_last:
                    self.stop()
            sink.shutdown(socket.SHUT_WR)

    def stop(self):
        with self._lock:
            self._stopped = self.hangs = True
            for end in self._sockets:
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.stop()
        for end in self._sockets:
            end.close()


@pytest.fixture
async def relay():
    await get_backend("docker")
    engine = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
    if not engine.startswith("unix://"):
        pytest.skip("the engine is not on a Unix socket")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        relay = Relay(f"{folder}/socket", engine.removeprefix("unix://"))
        yield relay
        relay.close()


def left_in_engine(backend, owner, volumes=True):
    """The containers and volumes of the bench process with this id."""
    if backend.name != "docker":
        return []
    filters = {"label": f"bench.sandbox={owner}"}
    containers = backend.api.containers(all=True, filters=filters)
    return containers + ((volumes and backend.api.volumes(filters)["Volumes"]) or [])
