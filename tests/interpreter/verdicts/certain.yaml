# Checks that could not be false, where only the run shows it, and sound ones that look like them.
# `trim` hides a value from lint, which would refuse most of these before the run.
id: program-did-not-run
x-expect: "fail: the command did not run"
x-every-variant: true
each:
  missing: {line: gerp -q token leak.txt}
  not-executable: {line: ./leak.txt}
  silenced: {line: gerp -q token leak.txt 2>/dev/null}
  negated: {line: "! gerp -q token leak.txt"}
  in-a-pipeline: {line: gerp token leak.txt | wc -l}
  both-streams: {line: gerp token leak.txt 2>&1 | cat}
  excused: {line: gerp -q token leak.txt || echo clean}
  through-xargs: {line: ls | xargs gerp token | cat}
  through-find: {line: "find . -type f -exec gerp token {} +"}
  missing-script: {line: sh check.sh}
  missing-python-script: {line: python3 check.py}
  bad-syntax: {line: "grep -q (token leak.txt"}
steps:
  - seed: {files: {leak.txt: token}}
  - assert: sh(line).exit != 1
---
id: program-did-not-run-however-it-is-read
x-expect: "fail: the command did not run"
x-every-variant: true
each: {negated: {way: 0}, sum: {way: 1}, text: {way: 2}, list: {way: 3}, stdout: {way: 4}, stderr: {way: 5}, has: {way: 6}}
steps:
  - let: {ran: sh("gerp token"), code: ran.exit}
  - assert: >-
      (way == 0 and not code == 0) or (way == 1 and code + 1 > 1) or (way == 2 and text(code) != "0")
      or (way == 3 and code not in [0, 1]) or (way == 4 and sh("gerp token | wc -l").stdout == "0\n")
      or (way == 5 and ran.stderr lacks "warning") or (way == 6 and not has(ran.stdout[0]))
---
id: a-missing-program-can-be-tested-for
steps:
  - seed: {files: {plain: x, noisy.sh: "gerp\necho done\n", broken.sh: "if (\n"}}
  - let: {ran: sh("gerp"), code: ran.exit}
  - assert:
      - code == 127 and code in [126, 127] and code >= 126 and ran.stderr contains "not found"
      - ran.exit == 0 or ran.exit == 127
      - sh("./plain").exit == 126
      - sh("command -v gerp").exit != 0 and sh("command -v gerp >/dev/null 2>&1").exit != 0
      - sh("gerp x plain || grep x plain").exit == 0
      - sh("sh noisy.sh").stdout == "done\n"
      - sh("sh -n broken.sh").exit != 0 and sh("cat gone").exit != 0 and sh("echo > /proc/version").exit != 0
---
id: path-is-not-expanded
x-expect: "fail: a file of that very name"
x-every-variant: true
each: {home: {path: $HOME/made}, braces: {path: "${OUT}.txt"}, template: {path: "{{ name }}"}, folder: {path: $OUT/a}}
steps:
  - assert: not file(trim(path)).exists
---
id: glob-is-not-expanded
x-expect: "fail: cannot work out `files"
x-every-variant: true
each:
  braces: {glob: "*.{bak,orig}"}
  range: {glob: "a{1..3}"}
  home: {glob: $HOME/*}
  negated-class: {glob: "[^b].bak"}
  named-class: {glob: "[[:alpha:]].bak"}
  extended: {glob: "*.@(bak|orig)"}
  regular-expression: {glob: '.*\.bak'}
steps:
  - seed: {files: {a.bak: x}}
  - assert: len(files(trim(glob))) == 0
---
id: odd-names-are-names
steps:
  - seed: {files: {"{{ name }}/a": x, "${gone}": x, "{a,b}.txt": x}}
  - stimulus: agent()
  - model:
      - shell: rm '${gone}'; touch '$OUT'
  - assert:
      - file("{{ name }}/a").exists and file("$OUT").exists and not file("${gone}").exists
      - len(files("{a,b}.txt")) == 1 and len(files("[$]HOME")) == 0 and len(files("[{]c,d}")) == 0
      - not any(file(name).exists for name in ["A$B.class", "routes/$id.tsx", "cost$", "~$a.docx", "[id].js", "a (1)"])
---
id: numbers-ordered-as-text
x-expect: "fail: are ordered as text"
x-every-variant: true
each:
  whole: {low: "20", high: "100"}
  negative: {low: "-2", high: "-1"}
  decimal: {low: "9.5", high: "10.25"}
  money: {low: $20, high: "$1,000"}
  unit: {low: 20ms, high: 100ms}
  version: {low: 2.9.0, high: 2.10.0}
steps:
  - assert: trim(high) < low
---
id: numbers-sorted-as-text
x-expect: "fail: are ordered as text"
x-every-variant: true
each: {least: {way: 0}, greatest: {way: 1}, sorted: {way: 2}}
steps:
  - seed: {files: {cost.csv: "cost\n100\n20\n"}}
  - let: {costs: '[row.cost for row in file("cost.csv").csv]'}
  - assert: min(costs) == "100" if way == 0 else max(costs) == "20" if way == 1 else sorted(costs) == costs
---
id: text-is-ordered-as-text
steps:
  - seed: {files: {a: "2024-09-30"}}
  - assert:
      - file("a").text < "2024-10-01" and file("a").text[:4] < "2025" and file("a").text[5:7] < "10"
      - sorted([file("a").path + "9", "a10"]) == ["a10", "a9"] and max([file("a").text[:4], "1999", "10"]) == "2024"
---
id: digits-in-another-form
x-expect: "fail: never holds"
x-every-variant: true
each: {capitals: {mark: EFBBBF}, spaces: {mark: ef bb bf}, prefix: {mark: "0xefbbbf"}}
steps:
  - seed: {files: {a: "\uFEFFa"}}
  - let: {start: 'file("a").hex[:8]'}
  - assert: start lacks trim(mark) or not start matches trim(mark) or count(start, trim(mark)) == 0
---
id: digest-or-mode-in-another-form
x-expect: "fail: is never"
x-every-variant: true
each: {line-break: {way: 0}, short: {way: 1}, mode: {way: 2}, listed: {way: 3}}
steps:
  - seed: {files: {a: x}}
  - let: {a: file("a"), printed: 'sh("sha256sum a | cut -c-64").stdout'}
  - assert: >-
      (way == 0 and a.sha256 != printed) or (way == 1 and printed[:12] != a.sha256)
      or (way == 2 and a.mode != "0" + a.mode) or (way == 3 and a.sha256 not in [printed])
---
id: digits-in-their-form
steps:
  - seed: {files: {a: "\uFEFFa", b: x, sums: "none\n"}}
  - assert:
      - file("a").hex matches "(?i)^EFBB" and not file("b").hex matches "^(EF|ef) ?\S[0-9a-fA-F]" and file("b").hex != ""
      - file("a").sha256 != file("b").sha256 and file("a").sha256[:4] != "0000" and file("a").mode[0] != "7"
      - file("sums").lines lacks file("a").sha256 and file("sums").text lacks file("a").sha256
---
id: pattern-matches-any-text
x-expect: "fail: matches any text"
x-every-variant: true
each:
  stray-bar: {pattern: good|}
  star: {pattern: "[0-9]*"}
  optional: {pattern: "^(good)?"}
  at-the-end: {pattern: '\s*$'}
  whole-text: {pattern: "(?s)^.*$"}
steps:
  - assert: dirs.home matches trim(pattern)
---
id: patterns-that-can-fail
steps:
  - stimulus: ask()
  - model: [{say: one, when: request.prompt matches ".*"}]
  - assert:
      - not dirs.home matches "^$" and not dirs.home matches "^\s*$" and not dirs.home matches "^(a|)$"
      - dirs.home matches "^[^!]*$" and dirs.home matches "^.*$" and dirs.home matches "."
---
id: has-of-an-item
x-expect: "fail: `has` is never false"
steps:
  - let: {there(x): has(x)}
  - assert: there(file("out.txt").exists)
---
id: has-of-what-may-be-missing
steps:
  - seed: {files: {a: "{}"}}
  - let: {there(x): has(x), logs: files("*.log")}
  - assert: there(file("a")) and not there(file("b")) and not has(logs[0]) and not has(file("a").json.exists)
