"""Finishes a copy of this folder: builds the wheel, compiles the sources and makes the scripts executable.

It needs only the standard library, so that it works offline. The same sources always give the same wheel.
"""

import base64
import hashlib
import importlib.util
import py_compile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    version = (ROOT / "VERSION").read_text("utf-8").strip()
    stem = f"{project['name']}-{version}"
    scripts = "".join(f"{name} = {target}\n" for name, target in project["scripts"].items())
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {version}\n"
        f"Summary: {project['description']}\nRequires-Python: {project['requires-python']}\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: prepare.py\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": f"[console_scripts]\n{scripts}",
    }
    source = ROOT / "src"
    members = {path.relative_to(source).as_posix(): path.read_bytes() for path in sorted(source.rglob("*.py"))}
    members |= {f"{stem}.dist-info/{name}": text.encode() for name, text in metadata.items()}
    record = f"{stem}.dist-info/RECORD"
    members[record] = ("".join(record_line(*member) for member in members.items()) + f"{record},,\n").encode()

    (ROOT / "wheels").mkdir(exist_ok=True)
    with zipfile.ZipFile(ROOT / "wheels" / f"{stem}-py3-none-any.whl", "w") as wheel:
        for name, data in members.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)


def compile_changed() -> None:
    """Writes bytecode that is checked by hash, so it stays valid in a copy. A mutant then compiles only its edit."""
    for path in (ROOT / "src").rglob("*.py"):
        cached = Path(importlib.util.cache_from_source(str(path)))
        if not cached.exists() or cached.read_bytes()[8:16] != importlib.util.source_hash(path.read_bytes()):
            py_compile.compile(str(path), invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)


if __name__ == "__main__":
    build_wheel()
    compile_changed()
    for script in ("run_agent.sh", "install.sh"):
        (ROOT / script).chmod(0o755)
