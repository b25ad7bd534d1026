"""Zips the package as a wheel."""

import zipfile
from pathlib import Path

INFO = "yuyao-0.1.0.dist-info"
members = {f"yuyao/{path.name}": path.read_text() for path in sorted(Path("src/yuyao").glob("*.py"))}
members[f"{INFO}/METADATA"] = "Metadata-Version: 2.1\nName: yuyao\nVersion: 0.1.0\n"
members[f"{INFO}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
members[f"{INFO}/RECORD"] = "".join(f"{name},,\n" for name in [*members, f"{INFO}/RECORD"])
Path("wheels").mkdir(exist_ok=True)
with zipfile.ZipFile("wheels/yuyao-0.1.0-py3-none-any.whl", "w") as wheel:
    for name, text in members.items():
        wheel.writestr(zipfile.ZipInfo(name), text)
