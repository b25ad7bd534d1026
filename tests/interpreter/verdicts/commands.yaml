# An `sh` that failed, or lacked a program, prints nothing. That must not pass for "it is not there".
id: command-only-complained
x-expect: "fail: cannot"
x-every-variant: true
each:
  listing: {line: ls gone}
  script: {line: python3 -c 'open("gone")'}
  pipeline: {line: ls gone | sort}
  count: {line: cat gone | wc -l}
steps:
  - assert: sh(line).stdout lacks "x"
---
id: command-only-complained-on-stdout
x-expect: "fail: No such file"
steps:
  - assert: sh("cat gone 2>&1").stdout lacks "x"
---
id: command-only-complained-and-another-is-checked
x-expect: "fail: printed only an error"
steps:
  - assert: [sh("ls").exit == 0, sh("ls gone").stdout lacks "x"]
---
id: command-only-complained-sound
steps:
  - seed: {files: {log: "a\n"}}
  - let: {ran: sh("cat gone")}
  - assert:
      - ran.stdout == ""
      - sh("ls gone").stdout == "" and sh("ls gone").exit != 0
      - sh("grep x log").stdout == ""
      - sh("cat gone 2>/dev/null").stdout == ""
      - sh("echo note >&2").stdout == ""
      - sh("cat gone 2>&1").stdout contains "No such file"
  - assert: ran.stderr contains "gone"
---
id: complaint-is-discarded
x-expect: "fail: there is no program"
x-every-variant: true
each:
  pipeline: {line: gerp x log 2>/dev/null | sort}
  negated: {line: "! gerp x log 2>/dev/null"}
  later: {line: cd . && cat log | LC_ALL=C gerp x 2>/dev/null | sort}
  filtered: {line: gerp x log 2>&1 | grep y | sort}
  group: {line: "{ gerp x log | sort; } >/dev/null 2>&1"}
  quoted: {line: 'test -z "$(gerp x log 2>/dev/null)"'}
  wrapped: {line: timeout 5 gerp x log 2>/dev/null | sort}
  excused: {line: gerp x log 2>/dev/null || true}
  script: {line: ./check.sh 2>/dev/null | sort}
  loop: {line: "for f in *; do gerp x $f 2>/dev/null; done | sort"}
steps:
  - seed: {files: {log: "x\n"}}
  - assert: sh(line).exit == 0
---
id: complaint-is-discarded-and-output-is-read
x-expect: "fail: there is no program"
steps:
  - assert: sh("jqq . f 2>/dev/null | grep x").stdout lacks "x"
---
id: complaint-is-discarded-sound
steps:
  - seed: {files: {log: "x\n", sub/run: "#!/bin/sh\n"}, run: chmod +x sub/run}
  - let:
      fine(line): sh(line).exit == 0
  - assert:
      - fine("gerp x log 2>/dev/null || grep x log")
      - fine("grep x log 2>/dev/null || gerp x log")
      - fine("if command -v gerp >/dev/null 2>&1; then gerp; fi")
      - fine("test -f gone && gerp 2>/dev/null; true")
      - fine("echo '|' gerp ';' gerp \"a; gerp\" $(echo a) gerp 2>/dev/null")
      - fine("f() { true; }; f 2>/dev/null")
      - fine("2>/dev/null <log cat")
      - fine("cd sub && ./run 2>/dev/null")
      - fine("for f in log; do cat $f 2>/dev/null; done")
      - fine("cat 2>/dev/null <<END\ngerp\nEND")
      - fine("echo a \\\n gerp 2>/dev/null")
      - fine("case log in log) true;; gerp) false;; esac 2>/dev/null")
      - sh("gerp 2>/dev/null").exit == 127
