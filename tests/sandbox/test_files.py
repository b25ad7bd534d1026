import os

import pytest

from bench.common.seeds import SeedFile
from bench.records.evidence import FileFacts, Unreadable
from bench.sandbox import SandboxError, Spec
from support.sandboxes import finished, shell, start_python


async def test_seeding_replaces_what_is_there(sandbox):
    here = sandbox.dirs["workspace"]
    await shell(sandbox, "echo kept > target; ln -s target link; echo > x; chmod 555 x; mkdir -p d/e gone/f; mkfifo p")
    await sandbox.put(
        [
            *(SeedFile(f"{here}/{name}", "file", b"new") for name in ("link", "x", "d", "p")),
            SeedFile(f"{here}/gone", "delete"),
            SeedFile(f"{here}/never/was", "delete"),
            SeedFile(f"{here}/a/b/é \udcff", "file", b"\0\r\n" * 500_000, mode=0o400, mtime=86400),
            SeedFile(f"{here}/../hidden/l", "link", target="../workspace/x"),
        ]
    )
    assert await sandbox.read(f"{here}/target") == b"kept\n"
    assert await sandbox.read(f"{here}/a/b/é \udcff") == b"\0\r\n" * 500_000
    assert await shell(sandbox, "stat -c '%a %Y' a/b/*") == "400 86400\n"
    for name in ("link", "d", "p"):
        assert await sandbox.stat(f"{here}/{name}") == FileFacts("file", None, 3, 0o644)
    assert await sandbox.stat(f"{sandbox.dirs['hidden']}/l") == FileFacts("link", "../workspace/x", 3, 0o555)
    assert await sandbox.glob("*", here) == ["a", "d", "link", "p", "target", "x"]


async def test_a_copy_is_as_its_source_was(sandbox, tmp_path):
    here = sandbox.dirs["workspace"]
    (tmp_path / "empty").mkdir()
    (tmp_path / "run").write_bytes(b"a\r\n")
    (tmp_path / "run").chmod(0o750)
    (tmp_path / "link").symlink_to("/etc/hostname")
    await sandbox.put([SeedFile(f"{here}/old", "file"), SeedFile(here, "copy", source=tmp_path)])
    assert await sandbox.glob("**", here) == ["empty", "link", "old", "run"]
    assert await sandbox.stat(f"{here}/run") == FileFacts("file", None, 3, 0o750)
    assert (await sandbox.stat(f"{here}/link")).target == "/etc/hostname"
    with pytest.raises(SandboxError, match="absent: no such file"):
        await sandbox.put([SeedFile(f"{here}/x", "copy", source=tmp_path / "absent")])


async def test_no_seed_lands_outside_or_in_a_read_only_root(backend, tmp_path):
    (tmp_path / "agent.py").write_text("original")
    async with backend.open(Spec(root=tmp_path)) as sandbox:
        here = sandbox.dirs["workspace"]
        assert sandbox.dirs["harness"] == str(tmp_path)
        await shell(sandbox, f"ln -s {tmp_path} out")
        for path in (f"{tmp_path}/agent.py", f"{here}/out/agent.py", f"{here}/../stray", f"{here}/..", here, "x"):
            for kind in ("file", "delete"):
                with pytest.raises(SandboxError, match="cannot seed"):
                    await sandbox.put([SeedFile(path, kind)])
    async with backend.open(Spec(root=tmp_path, private_root=True)) as sandbox:
        path = f"{sandbox.dirs['harness']}/agent.py"
        assert await sandbox.read(path) == b"original"
        await sandbox.put([SeedFile(path, "file", b"changed")])
        assert await sandbox.read(path) == b"changed"
    assert (tmp_path / "agent.py").read_text() == "original"


async def test_glob_and_which(sandbox):
    here = sandbox.dirs["workspace"]
    await shell(sandbox, "mkdir -p a/.b; touch x.py .y.py a/.b/z.py a/t ../outside/o; chmod +x a/t; ln -s .. a/up")
    for pattern, expected in {
        "*.py": [".y.py", "x.py"],
        "**/*.py": [".y.py", "a/.b/z.py", "x.py"],
        "**/**/z.p[xy]": ["a/.b/z.py"],
        "a/**": ["a/.b", "a/.b/z.py", "a/t", "a/up", "a/up/.y.py", "a/up/a", "a/up/x.py"],
        "*/": ["a"],
        "a/*/": ["a/.b", "a/up"],
        "../outside/?": ["../outside/o"],
        f"{here}/x.py": [f"{here}/x.py"],
        "x.py/*": [],
        "": [],
    }.items():
        assert await sandbox.glob(pattern, here) == expected, pattern
    assert await sandbox.which("t", f"/nowhere:{here}/a") == f"{here}/a/t"
    assert await sandbox.which("x.py", here) is None


async def test_the_manifest_sees_content_mode_and_target_but_not_times_or_holes(sandbox):
    await shell(sandbox, "for f in same text mode; do echo a > $f; done; ln -s same link; truncate -s 300000 holes")
    before = await sandbox.manifest([sandbox.dirs["workspace"], sandbox.dirs["hidden"]])
    await shell(sandbox, "echo a >same; echo b >text; chmod +x mode; ln -sf text link; head -c 300000 /dev/zero >holes")
    after = await sandbox.manifest([sandbox.dirs["workspace"]])
    assert before.keys() == after.keys()
    assert sorted(os.path.basename(path) for path in after if after[path] != before[path]) == ["link", "mode", "text"]


async def test_traps_neither_block_nor_mislead(sandbox, tmp_path):
    here = sandbox.dirs["workspace"]
    await shell(
        sandbox,
        "mkfifo fifo; truncate -s 1T sparse; echo end >> sparse; ln -s /dev/zero zero; ln -s loop loop; echo ok > ok;"
        "ln -s ../home out; ln -s $PWD/ok absolute; ln -s ok inner; ln -s . self; ln -s self/.. sly; chmod 4755 ok",
    )
    digger = await start_python(sandbox, "import os\nfor _ in range(2200): os.mkdir('d'); os.chdir('d')")
    await finished(sandbox, digger)
    for name, reason in {
        "fifo": "regular",
        "zero": "regular",
        "d": "regular",
        "sparse": "64 MB",
        "no": "no such",
    }.items():
        with pytest.raises(Unreadable, match=reason):
            await sandbox.read(f"{here}/{name}")
    assert await sandbox.stat(f"{here}/fifo") == FileFacts("special")
    assert await sandbox.stat(f"{here}/loop") == FileFacts("link", "loop")
    with pytest.raises(Unreadable, match="too long"):
        await sandbox.glob("**/x", here)
    manifest = await sandbox.manifest([here])
    assert manifest[f"{here}/sparse"].startswith("file")
    assert [value for path, value in manifest.items() if "/d/d/" in path and value[:3] != "dir"] == ["unreadable"]

    copy = tmp_path / "copy"
    await sandbox.export(here, copy)
    assert sorted(os.listdir(copy)) == ["absolute", "d", "inner", "loop", "ok", "self", "sparse"]
    assert (os.readlink(copy / "absolute"), (copy / "inner").read_text()) == ("ok", "ok\n")
    assert (copy / "ok").stat().st_mode & 0o7777 == 0o755
    assert (copy / "sparse").stat().st_size == 2**40 + 4
    await sandbox.put([SeedFile(f"{here}/d", "delete"), SeedFile(f"{here}/back", "copy", source=copy / "sparse")])
    (copy / "sparse").unlink()
    again = await sandbox.manifest([here])
    assert again[f"{here}/back"] == manifest[f"{here}/sparse"]
    assert (await sandbox.stat(f"{here}/d")).kind == "missing"


async def test_a_closed_folder_is_unreadable_not_empty(isolating_backend):
    async with isolating_backend.open(Spec()) as sandbox:
        here = sandbox.dirs["workspace"]
        await shell(sandbox, "mkdir shut; touch shut/x; chmod 0 shut")
        for look in (sandbox.stat(f"{here}/shut/x"), sandbox.glob("**/x", here)):
            with pytest.raises(Unreadable, match="permission denied"):
                await look
        assert (await sandbox.manifest([here]))[f"{here}/shut"].startswith("closed")
