import ast
import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from bench.sandbox import SandboxError, Spec, choose_backend, guest, local
from support.sandboxes import finished, get_backend, shell, start


async def test_with_no_sandbox_the_message_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    with pytest.raises(SandboxError, match=r"(?s)install bubblewrap.*no Docker engine answers.*--sandbox none"):
        await choose_backend("auto")


async def test_a_bubblewrap_that_cannot_start_is_quoted(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"did not start: bwrap: No permissions.*user namespaces"):
        await choose_backend("bubblewrap")


async def test_bubblewrap_starts_on_a_python_without_memory_files(monkeypatch):
    backend = await get_backend("bubblewrap")
    monkeypatch.delattr(os, "memfd_create", raising=False)
    async with backend.open(Spec()) as sandbox:
        assert b"localhost" in await sandbox.read("/etc/hosts")


async def test_a_missing_image_and_one_without_python_are_named(tmp_path):
    api = (await get_backend("docker")).api
    with pytest.raises(SandboxError, match=r"absent:1 is not there.*docker pull absent:1"):
        await choose_backend("docker", "absent:1")
    with tarfile.open(tmp_path / "empty.tar", "w") as archive:
        archive.add(tmp_path, "etc", recursive=False)
    name = f"bench-empty:{os.getpid()}"
    api.import_image_from_data((tmp_path / "empty.tar").read_bytes(), *name.split(":"))
    try:
        with pytest.raises(SandboxError, match="has no python3"):
            await choose_backend("docker", name)
    finally:
        api.remove_image(name)  # fails if a container was left


def test_the_guest_has_the_syntax_of_python_3_8_and_imports_only_the_standard_library():
    for path in Path(guest.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(), feature_version=(3, 8))))
        names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.level == 0]
        assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


@pytest.mark.parametrize("version", ["3.8", "3.13"])
async def test_the_guest_runs_on_other_pythons(version, monkeypatch):
    pyenv = Path(sys.base_prefix).parent.glob(f"{version}.*/bin/python3")
    python = next(pyenv, None) or shutil.which(f"python{version}", path=os.defpath)
    if python is None:
        pytest.skip(f"Python {version} is not installed")
    backend = await get_backend("none")
    monkeypatch.setattr(local, "host_python", lambda: python)
    async with backend.open(Spec()) as sandbox:
        assert await sandbox.python() == str(python)
        await shell(sandbox, "echo a > x")
        assert list(await sandbox.manifest([sandbox.dirs["workspace"]]))[1:] == await sandbox.glob(
            f"{sandbox.dirs['workspace']}/*", "/"
        )
        server = await start(sandbox, *await sandbox.mcp_command("demo", {"tools": {}}), io="terminal")
        await server.write(b'{"id": 1, "method": "ping"}\n\x04')
        assert '"result": {}' in (await finished(sandbox, server)).stdout.head
