import asyncio
import os
import socket
import sys
from pathlib import Path

import pytest

from bench.sandbox import SandboxError, Spec, installation
from support.needs import missing
from support.sandboxes import finished, get_backend, shell, start_python


async def test_nothing_of_the_host_or_of_another_sandbox_is_seen(isolating_backend, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_ONLY", "variable-of-the-host")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "diary").write_text("private")
    async with isolating_backend.open(Spec()) as other, isolating_backend.open(Spec()) as sandbox:
        await shell(other, "touch mine ~/mine /tmp/mine /dev/shm/mine; sleep 54321 &")
        seen = await shell(sandbox, "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null; true")
        assert "variable-of-the-host" not in seen
        assert "54321" not in seen
        assert await shell(sandbox, "find /sandbox /tmp /dev/shm -name mine") == ""
        for path in (tmp_path / "diary", Path(__file__)):
            assert (await sandbox.stat(str(path))).kind == "missing"


async def test_the_only_network_is_its_own_loopback(isolating_backend):
    probe = """
import socket, sys
print([name for _, name in socket.if_nameindex()], socket.socket().connect_ex(("127.0.0.1", int(sys.argv[1]))))
"""
    with socket.create_server(("127.0.0.1", 0)) as on_the_host:
        async with isolating_backend.open(Spec()) as sandbox:
            process = await start_python(sandbox, probe, on_the_host.getsockname()[1])
            assert (await finished(sandbox, process)).output.head == "['lo'] 111\n"


async def test_the_user_is_ordinary_and_at_home(isolating_backend):
    async with isolating_backend.open(Spec()) as sandbox:
        assert await shell(sandbox, "[ $(id -u) != 0 ] && id -un && echo ~user") == "user\n/sandbox/home\n"
        status = await shell(sandbox, "grep -E '^(CapEff|CapPrm|NoNewPrivs)' /proc/self/status")
        assert [int(line.split()[1], 16) for line in status.splitlines()] == [0, 0, 1]
        assert await shell(sandbox, "PATH=/first:$PATH bash -lc 'echo $PATH' 2>&1") == f"/first:{sandbox.path}\n"
        writable = "for d in / /usr /etc /dev /var /tmp; do touch $d/x 2>/dev/null && echo $d; done; true"
        assert await shell(sandbox, writable) == "/tmp\n"
        assert await shell(sandbox, "test -r /etc/shadow || test -r /proc/1/fd || echo closed") == "closed\n"


async def test_a_private_root_and_linked_mounts_are_readable_and_read_only(isolating_backend, tmp_path):
    root = tmp_path / "my: agent"
    (root / "lib").mkdir(parents=True, mode=0o700)
    (root / "lib" / "run").write_text("#!/bin/sh\necho ran\n")
    (root / "lib" / "run").chmod(0o700)
    (tmp_path / "data").write_text("data\n")
    (tmp_path / "alias").symlink_to("data")
    (tmp_path / "beside").touch()
    async with isolating_backend.open(Spec(root=root, mounts=(tmp_path / "alias", Path("/usr/bin")))) as sandbox:
        script = f"cd '{root}'; lib/run; cat ../alias; touch lib/x 2>/dev/null || test -e ../beside || echo neither"
        assert await shell(sandbox, script) == "ran\ndata\nneither\n"


@pytest.mark.parametrize(("path", "reason"), [("/", "would hide"), ("/tmp", "would hide"), ("/no/such", "no such")])
async def test_a_bad_mount_is_refused(isolating_backend, path, reason):
    with pytest.raises(SandboxError, match=reason):
        async with isolating_backend.open(Spec(mounts=(Path(path),))):
            pass


async def test_a_virtualenv_runs_from_its_installation():
    backend = await get_backend("bubblewrap")
    async with backend.open(Spec(mounts=installation(Path(sys.executable)))) as sandbox:
        assert await shell(sandbox, f"'{sys.executable}' -c 'import pyte, sys; print(sys.prefix)'") == sys.prefix + "\n"
        assert await sandbox.which("python3", backend.path.split(":")[-1]) or sys.base_prefix.startswith("/usr")


async def test_nests_says_whether_bubblewrap_starts_inside():
    backend = await get_backend("bubblewrap")
    async with backend.open(Spec()) as sandbox:
        nested = "bwrap --unshare-all --ro-bind / / --dev /dev true 2>/dev/null && echo True || echo False"
        assert await shell(sandbox, nested) == f"{backend.allows_nesting}\n"


AS_NOBODY = """
import asyncio, os, sys
sys._base_executable = "/usr/bin/python3"
from bench.sandbox import Spec, choose_backend
async def main():
    for dropped in (False, True):  # once as root, to load all code while it is readable
        if dropped:
            os.setgroups([]); os.setgid(65534); os.setuid(65534)
        for name in ("bubblewrap", "none"):
            backend = await choose_backend(name)
            async with backend.open(Spec()) as sandbox:
                script = "id -u; mkdir -p a/b; chmod 0 a"
                result = await sandbox.run(["sh", "-c", script], {"PATH": backend.path}, sandbox.dirs["home"], 60)
            if dropped:
                print(name, result.stdout.head.strip(), os.path.exists(sandbox.dirs["home"]))
asyncio.run(main())
"""


async def test_it_works_for_an_ordinary_user():
    await get_backend("bubblewrap")
    if os.getuid() != 0:
        pytest.skip("every other test already runs as an ordinary user")
    if not os.path.exists("/usr/bin/python3"):
        missing("there is no system Python that another user could run")
    bench = await asyncio.create_subprocess_exec(
        sys.executable, "-c", AS_NOBODY, stdout=asyncio.subprocess.PIPE, cwd="/", env={**os.environ, "TMPDIR": "/tmp"}
    )
    assert (await bench.communicate())[0] == b"bubblewrap 1000 False\nnone 65534 False\n"
