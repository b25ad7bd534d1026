"""An npm registry on loopback, which holds packages that a test makes."""

import io
import json
import shutil
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from support.needs import missing


class Registry(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        self.folder, self.url, self.packages = folder, f"http://127.0.0.1:{self.server_port}", {}

    def publish(self, name, version, program, **keys):
        """Adds a release whose command `agent` is this JavaScript."""
        manifest = {"name": name, "version": version, "bin": {"agent": "cli.js"}, **keys}
        files = {"package.json": json.dumps(manifest), "cli.js": f"#!/usr/bin/env node\n{program}"}
        with tarfile.open(self.folder / f"{name}-{version}.tgz", "w:gz") as archive:
            for path, text in files.items():
                entry = tarfile.TarInfo(f"package/{path}")
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
        versions = self.packages.setdefault(name, {})
        versions[version] = manifest | {"dist": {"tarball": f"{self.url}/{name}-{version}.tgz"}}
        listing = {"name": name, "versions": versions, "dist-tags": {"latest": version}}
        (self.folder / name).write_text(json.dumps(listing))


@contextmanager
def npm_registry(tmp_path, monkeypatch):
    """Serves an empty registry, and points npm at it."""
    if not shutil.which("npm"):
        missing("npm is not installed")
    (tmp_path / "registry").mkdir()
    with Registry(tmp_path / "registry") as registry:
        for name, value in {"registry": registry.url, "cache": tmp_path / "npm", "update_notifier": "false"}.items():
            monkeypatch.delenv(f"npm_config_{name}".upper(), raising=False)
            monkeypatch.setenv(f"npm_config_{name}", str(value))
        threading.Thread(target=registry.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield registry
        finally:
            registry.shutdown()
