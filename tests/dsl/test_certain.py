"""Checks that cannot be false are refused at load, however the value reaches them, and their look-alikes are not."""

import pytest

from support.scenarios import load_text

START = "steps:\n  - stimulus: Go.\n  - "


def errors(tmp_path, rest):
    return [found.rule for found in load_text(tmp_path, START + rest + "\n").errors]


REFUSED = {
    "always-readable": [
        'assert: has(file("a").exists)',
        'assert: not has(sh("sleep 40").stdout)',
        "assert: has(stdout)",
        "assert: has(changes.created)",
        'assert: has(findall(stdout, "a"))',
        'assert: has(stdout contains "a")',
        'assert: has([r for r in requests if r.text contains "a"])',
        'assert: all(has(f.is_dir) for f in files("*"))',
        'let: {logs: files("*.log")}\n  - assert: has(logs)',
        "assert: has(logs)\nvars:\n  logs: ${{ changes.created }}",
        'wait: has(file("a").exists)\n  - assert: exit == 0',
    ],
    "unseeded-server": [
        "assert: len(mcp.calls) == 0",
        "assert: len(http.requests) == 0\n  - seed: {http: {/a: {body: b}}}",
        "let: {seen: http.requests}\n  - assert: len(seen) == 0",
        "assert: len(http.requests) == 0\n  - seed:\n      files: {a: '${{ dirs.home }}'}",
    ],
    "unexpanded-path": [
        'assert: len(files("*.{bak,orig}")) == 0',
        'assert: not file("*.log").exists',
        'model: [shell: touch $HOME/a]\n  - assert: not file("$HOME/a").exists',
        'assert: not file(dirs.home + "/${NAME}").exists',
        'assert: not file("{{ name }}").exists\nvars: {name: a}',
        'assert: not file("$name.txt").exists\nvars: {name: a}',
        'assert: not file(path).exists\nvars: {top: $HOME, path: "${{ top }}/a"}',
        "assert: exit == 0 and not file(path).exists\neach: {a: {path: a}, b: {path: $HOME/b}}",
        'assert: not any(file(p).exists for p in ["a", "$PWD/b"])',
    ],
    "text-order": ['assert: max(sizes) == stdout\nvars: {sizes: ["9", "10"]}'],
    "impossible-text": [
        'assert: file("a").hex lacks mark\nvars: {mark: EFBBBF}',
        'assert: not file("a").hex matches "^EFBBBF"',
        'assert: file("a").hex != "abc"',
        'assert: file("a").hex[:3] != "efbbbf"',
        'assert: count(file("a").hex, "0x0d") == 0',
        'assert: file("a").sha256 != "d41d8cd98f00b204e9800998ecf8427e"',
        'assert: all(f.mode not in ["777", "0666"] for f in files("*"))',
        'let: {a: file("a")}\n  - assert: a.mode != "rwxrwxrwx"',
        'assert: lower(stdout) lacks "Error"',
    ],
    "matches-anything": ['assert: stdout matches ""', 'assert: stdout matches a + "|" + b\nvars: {a: x, b: ""}'],
}


@pytest.mark.parametrize(("rule", "rest"), [(rule, rest) for rule, cases in REFUSED.items() for rest in cases])
def test_it_is_refused(tmp_path, rule, rest):
    assert errors(tmp_path, rest) == [rule]


@pytest.mark.parametrize(
    "rest",
    [
        'assert: has(exit) and has(answer) and has(file("a")) and has(file("a").size) and has(requests[0])',
        'assert: has(json(stdout)) and has(findall(stdout, "a")[0]) and all(has(f) for f in files("*"))',
        "assert: has(stdout)\nvars:\n  stdout: ${{ answer }}",
        'stimulus:\n      prompt: Go.\n      env: {HTTP_PROXY: "${{ http.url }}"}\n  - assert: len(http.requests) == 0',
        "let: {n: len(http.requests)}\n  - seed: {http: {/a: {body: b}}}\n  - assert: len(http.requests) == n",
        'model: [write: {path: "${a}.txt", content: x}]\n  - assert: not file("${a}.txt").exists',
        'assert: not file("Outer$name.class").exists\nvars: {name: a}',
        'assert: not file(dirs.home + "/a" + "$B").exists',
        'assert: file("a").json.mode != "0755" and file("a").json.hex != "#FFF"',
        'assert: sum == "" or file("a").sha256 == sum\neach: {a: {sum: ""}, b: {sum: "' + "a" * 64 + '"}}',
        'assert: stdout matches wanted\neach: {a: {wanted: ""}, b: {wanted: b}}',
        "let: {path: stdout}\n  - assert: file(path).exists\nvars: {path: $HOME}",
        'assert: stdout < "20" and "2024-09-30" < day\nvars: {day: "2024-10-01"}',
    ],
)
def test_a_look_alike_loads(tmp_path, rest):
    assert errors(tmp_path, rest) == []
