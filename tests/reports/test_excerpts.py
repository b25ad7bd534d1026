"""An error in a study file shows the line, but no key that stands in it."""

import pytest

from support.running import bench

KEY = "sk-planted0123456789"


@pytest.mark.parametrize(
    "model",
    [
        f"url: https://host.example/{KEY}/v1, nmae: x",
        f"name: x, url: [https://me:{KEY}@host.example/v1]",
        f"nmae: x, url: 'https://host.example/v1?key={KEY}'",
        f"name: x, base_url: https://host.example/v1#{KEY}",
        f"name: x, url: https://host.example/v1, key: {KEY}",
        f"name: x url: https://host.example/{KEY}",
    ],
)
def test_a_key_is_hidden(tmp_path, model):
    (tmp_path / "s.yaml").write_text(f"study: build\nbuilder:\n  model: {{{model}}}\n")
    done = bench("build", "s.yaml", cwd=tmp_path)
    assert done.returncode == 2 and "host.example" in done.stderr
    assert "planted" not in done.stdout + done.stderr
