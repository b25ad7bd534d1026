"""Each limit on a scenario file is refused, in a process that may use 1 GB."""

import subprocess
import sys

import pytest

from support.scenarios import SOUND, load_text, write

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from bench.dsl.catalog import load
print(*(f"{found.rule}: {found.message}" for found in load(sys.argv[1:]).diagnostics), sep="\\n")
"""


def aliases(first, levels, copies):
    lines = (f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * copies)}]\n" for n in range(1, levels))
    return f"x-0: &a0 {first}\n" + "".join(lines) + SOUND


def fragments(levels, copies):
    lines = (f"  f{n}: [{', '.join([f'use: f{n + 1}'] * copies)}]\n" for n in range(levels))
    return {
        "pack.yaml": f"fragments:\n{''.join(lines)}  f{levels}: [wait: running]\n",
        "it.yaml": SOUND + "  - use: f0\n",
    }


def variants(count):
    return "each:\n" + "".join(f"  v{n}: {{a: {n}}}\n" for n in range(count)) + SOUND + "  - assert: exit != a\n"


CASES = {
    "size": (SOUND + "#" * 5_000_000, "5 MB"),
    "brackets": ("a: " + "[" * 100_000, "64 deep"),
    "indentation": ("- " * 100_000, "64 deep"),
    "depth through aliases": (aliases("[]", 70, 1), "64 deep"),
    "nodes": ("a: [" + "0," * 1_000_000 + "]", "1,000,000 values"),
    "nodes through aliases": (aliases("x", 10, 9), "1,000,000 values"),
    "text through aliases": (aliases("x" * 500_000, 5, 9), "1,000,000 values"),
    "nodes through fragments": (fragments(30, 3), "1,000,000 values"),
    "depth of fragments": (fragments(2000, 1), "64 deep"),
    "variants": (variants(1001), "1,000"),
    "expression length": (f"{SOUND}  - assert: stdout == '{'x' * 10_000}'\n", "10,000"),
    "expression depth": (f"{SOUND}  - assert: {'not ' * 65}running\n", "64"),
}


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_comes_a_refusal(tmp_path, name):
    files, words = CASES[name]
    write(tmp_path, files if isinstance(files, dict) else {"it.yaml": files.encode()})
    done = subprocess.run([sys.executable, "-c", CAPPED, "it.yaml"], cwd=tmp_path, capture_output=True, text=True)
    lines = done.stdout.splitlines()
    assert 1 <= len(lines) <= 2, done.stderr
    assert all(line.startswith("limit: ") and words in line for line in lines)


@pytest.mark.parametrize(
    "text", [variants(1000), f"vars: {{a: {'[' * 62}{']' * 62}}}\n{SOUND}"], ids=["variants", "depth"]
)
def test_at_a_limit_all_is_well(tmp_path, text):
    assert load_text(tmp_path, text).diagnostics == ()
