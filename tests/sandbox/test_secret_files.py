"""A secret file under a root or a mount is empty in the sandbox."""

import pytest

from bench.sandbox import Spec
from support.sandboxes import shell
from support.scenarios import write


@pytest.mark.parametrize("private_root", [False, True])
@pytest.mark.parametrize("mode", [0o644, 0o600])
async def test_only_a_named_one_is_shown(isolating_backend, tmp_path, private_root, mode):
    files = {"root/.env": "planted", "root/named.env": "named ", "root/code": "code ", "lib/a/values": "planted"}
    write(tmp_path, files)
    (tmp_path / "lib/.env").symlink_to("a/values")
    (tmp_path / "link").symlink_to("lib")
    for name in files:
        (tmp_path / name).chmod(mode)
    spec = Spec(tmp_path / "root", private_root, (tmp_path / "link", tmp_path / "root/named.env"))
    async with isolating_backend.open(spec) as sandbox:
        others = f"{tmp_path}/root/.env {tmp_path}/link/.env {tmp_path}/lib/a/values"
        script = f"cd {sandbox.dirs['harness']}; cat code named.env {others}; cat .env; true"
        assert await shell(sandbox, script) == "code named "
