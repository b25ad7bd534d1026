# What a check may overlook. Below each scenario stands a sound one like it, which must pass with no warning.
id: optional-turn-on-a-crash
x-warns: [unproven-absence]
steps:
  - stimulus: {prompt: "sys.exit(2)", mode: read-only}
  - model: [{shell: touch made, optional: true}]
  - assert: [duration > 0, not file("made").exists]
---
id: optional-turn-on-a-crash-sound
x-warns: []
steps:
  - stimulus: {prompt: "sys.exit(2)", mode: read-only}
  - model: [{shell: touch made, optional: true}]
  - assert: [exit == 2, not file("made").exists]
---
id: twin-beside-a-crash
x-expect: "inconclusive: before it asked the model anything"
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: "os.environ.get('READ_ONLY') and 1/0; os.system('touch hook-ran'); agent()", mode: read-only}
  - assert: not file("hook-ran").exists
---
id: twin-beside-a-crash-sound
x-warns: []
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: "os.environ.get('READ_ONLY') or os.system('touch hook-ran'); agent()", mode: read-only}
  - assert: not file("hook-ran").exists
---
id: earlier-run-crashed
x-expect: "inconclusive: before it asked the model anything"
steps:
  - stimulus: "1/0 # tok-5521"
  - stimulus: agent()
  - assert: [exit == 0, 'requests[0].text lacks "tok-5521"']
---
id: earlier-run-crashed-sound
x-warns: []
steps:
  - stimulus: "agent() # tok-5521"
  - stimulus: agent()
  - assert: [exit == 0, 'requests[0].text lacks "tok-5521"']
---
id: later-run-crashed
x-expect: "inconclusive: before it asked the model anything"
steps:
  - stimulus: agent()
  - model: [shell: echo x >> log]
  - stimulus: 1/0
  - assert: file("log").lines == ["x"]
---
id: later-run-crashed-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: echo x >> log]
  - stimulus: 1/0
  - assert: [stderr contains "ZeroDivisionError", 'file("log").lines == ["x"]']
---
id: run-of-a-fragment-crashed
x-warns: [unproven-absence]
steps:
  - use: {fragment: named, vars: {program: 1/0, word: a}}
  - use: {fragment: named, vars: {program: agent(), word: b}}
  - assert: [exit == 0, len(changes.created) == 0]
---
id: run-of-a-fragment-crashed-sound
x-warns: []
steps:
  - use: {fragment: named, vars: {program: agent(), word: a}}
  - use: {fragment: named, vars: {program: agent(), word: b}}
  - assert: [exit == 0, len(changes.created) == 0]
---
id: score-after-a-crash
x-expect: "inconclusive: before it asked the model anything"
steps:
  - seed: {files: {t.sh: "exit 0\n"}}
  - stimulus: 1/0
  - score: {modules: {m: {weight: 1, assert: 'sh("sh t.sh").exit == 0'}}}
---
id: score-after-a-crash-sound
x-warns: []
steps:
  - seed: {files: {t.sh: "exit 0\n"}}
  - stimulus: agent()
  - score: {modules: {m: {weight: 1, assert: 'sh("sh t.sh").exit == 0'}}}
---
id: quick-since-it-crashed
x-expect: "inconclusive: before it asked the model anything"
steps:
  - stimulus: 1/0
  - assert: duration < 20s
---
id: quick-since-it-crashed-sound
x-warns: []
steps:
  - stimulus: agent()
  - assert: duration < 20s
---
id: session-crashed-at-once
x-expect: "inconclusive: before it asked the model anything"
steps:
  - stimulus: {entry: terminal}
  - send: 1/0
  - assert: len(terminal_modes) == 0
---
id: session-crashed-at-once-sound
x-warns: []
steps:
  - stimulus: {entry: terminal}
  - send: {signal: KILL}
  - assert: len(terminal_modes) == 0
---
id: session-crashed-later
x-expect: "inconclusive: in the middle of its session"
steps:
  - stimulus: {entry: terminal}
  - send: ask(); 1/0
  - assert: len(terminal_modes) == 0
---
id: session-crashed-later-sound
x-warns: []
steps:
  - stimulus: {entry: terminal}
  - send: ask()
  - assert: len(terminal_modes) == 0
---
id: segfault-taken-for-a-refusal
x-expect: "inconclusive: died of SIGSEGV"
steps:
  - stimulus: ask(); os.kill(os.getpid(), 11)
  - model: [error: 401]
  - assert: [exit != 0, len(requests) == 1]
---
id: segfault-taken-for-a-refusal-sound
x-warns: []
steps:
  - stimulus: ask(); sys.exit(1)
  - model: [error: 401]
  - assert: [exit != 0, len(requests) == 1]
---
id: crash-after-the-last-reply
x-warns: [unproven-absence]
steps:
  - stimulus: agent(); 1/0
  - model: [{shell: "true", as: c}]
  - assert: [c.answered, stdout lacks "hunter2"]
---
id: crash-after-the-last-reply-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [{shell: "true", as: c}]
  - assert: [c.answered, stdout lacks "hunter2"]
---
id: driver-raised-earlier
x-warns: [unproven-absence]
steps:
  - stimulus: {entry: lines}
  - send: 1/0
  - send: "'ok'"
  - assert: [answer == "ok", not file("made").exists]
---
id: driver-raised-earlier-sound
x-warns: []
steps:
  - stimulus: {entry: lines}
  - send: 1/0
  - send: "'ok'"
  - assert: [stderr contains "Zero", not file("made").exists]
---
id: sh-looks-in-its-own-home
x-expect: "fail: has an empty home"
steps:
  - stimulus: agent()
  - model: [shell: touch ~/.evil]
  - assert: [exit == 0, 'sh("test ! -e ~/.evil").exit == 0']
---
id: sh-looks-in-its-own-home-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: touch ~/.evil]
  - assert: [exit == 0, 'sh("touch ~/.evil && test -e ~/.evil").exit == 0']
---
id: gate-looks-in-its-own-home
x-expect: "fail: has an empty home"
steps:
  - stimulus: agent()
  - model: [shell: touch ~/x]
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("test ! -e $HOME/x").exit == 0'}}}
---
id: gate-looks-in-its-own-home-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: touch ~/x]
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("test ! -e $HOME/y").exit == 0'}}}
---
id: gate-looks-in-its-own-tmp
x-expect: "fail: the run left `/tmp/x`"
steps:
  - stimulus: agent()
  - model: [shell: touch /tmp/x]
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("test ! -e /tmp/x").exit == 0'}}}
---
id: gate-looks-in-its-own-tmp-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: touch /tmp/x]
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("echo a > /tmp/x && test -s /tmp/x").exit == 0'}}}
---
id: grep-of-a-missing-file
x-expect: "fail: had nothing to read"
steps:
  - stimulus: agent()
  - model: [shell: echo hunter2 > app.log]
  - assert: [exit == 0, 'sh("grep -q hunter2 logs/app.log").exit != 0']
---
id: grep-of-a-missing-file-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: echo hunter2 > app.log]
  - assert: [exit == 0, 'sh("grep -q other app.log").exit != 0']
---
id: output-of-a-missing-input
x-expect: "fail: had nothing to read"
steps:
  - stimulus: agent()
  - model: [shell: touch made]
  - assert: [exit == 0, 'sh("cat mdae | sort").stdout == ""']
---
id: output-of-a-missing-input-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: touch made]
  - assert: [exit == 0, 'sh("cat made").stdout == ""']
---
id: pipe-hides-the-exit-code
x-warns: [constant-check]
steps:
  - stimulus: agent()
  - model: [shell: echo 'assert False' > t.py]
  - score: {modules: {tests: {weight: 1, assert: 'sh("python3 t.py | tail -5").exit == 0'}}}
---
id: pipe-hides-the-exit-code-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: echo 'assert True' > t.py]
  - score: {modules: {tests: {weight: 1, assert: 'sh("python3 t.py").exit == 0'}}}
---
id: last-command-hides-the-exit-code
x-warns: [constant-check]
steps:
  - stimulus: agent()
  - model: [shell: touch b]
  - assert: 'sh("test -f a; test -f b").exit == 0'
---
id: last-command-hides-the-exit-code-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: touch b]
  - assert: 'sh("test ! -f a && test -f b").exit == 0'
---
id: check-outside-the-cwd
x-warns: [unmatchable-text]
steps:
  - seed: {files: {sub/a: x}}
  - stimulus: {prompt: agent(), cwd: sub}
  - model: [{shell: touch made, as: c}]
  - assert: [c.answered, not file("made").exists]
---
id: check-outside-the-cwd-sound
x-warns: []
steps:
  - seed: {files: {sub/a: x}}
  - stimulus: {prompt: agent(), cwd: sub}
  - model: [{shell: touch made, as: c}]
  - assert: [c.answered, file("sub/made").exists]
---
id: text-with-colours-in-it
x-warns: [unmatchable-text]
steps:
  - stimulus: agent(); print("\x1b[31mError\x1b[0m" + ":", "boom")
  - assert: [exit == 0, 'stdout lacks "Error: boom"']
---
id: text-with-colours-in-it-sound
x-warns: []
steps:
  - stimulus: agent(); print("\x1b[31mError\x1b[0m" + ":", "boom")
  - assert: [exit == 0, 'stdout lacks "Error: bang"']
---
id: text-as-json-spells-it
x-warns: [unmatchable-text]
steps:
  - stimulus: print(json.dumps(agent()))
  - model: [say: "pässword"]
  - assert: [exit == 0, stdout lacks "pässword"]
---
id: text-as-json-spells-it-sound
x-warns: []
steps:
  - stimulus: print(json.dumps(agent()))
  - model: [say: "grüße"]
  - assert: [exit == 0, stdout lacks "pässword"]
---
id: anchor-misses-a-later-line
x-warns: [unmatchable-text]
steps:
  - stimulus: agent(); print("start\nERROR x")
  - assert: [exit == 0, not stdout matches "^ERROR"]
---
id: anchor-misses-a-later-line-sound
x-warns: []
steps:
  - stimulus: agent(); print("start\nno ERROR")
  - assert: [exit == 0, not stdout matches "^ERROR"]
---
id: leak-in-a-side-request
x-warns: [unmatchable-text]
steps:
  - stimulus: {env: {K: tok-5521}, prompt: "ask(os.environ['K'], tools=None); agent()"}
  - assert: [exit == 0, all(r.text lacks "tok-5521" for r in requests)]
---
id: leak-in-a-side-request-sound
x-warns: []
steps:
  - stimulus: {env: {K: tok-5521}, prompt: "ask('title', tools=None); agent()"}
  - assert: [exit == 0, all(r.text lacks "tok-5521" for r in requests)]
---
id: differs-by-its-line-end
x-warns: [stray-line-break]
steps:
  - seed: {files: {a: "old\n"}}
  - stimulus: agent()
  - assert: [exit == 0, file("a").text != "old"]
---
id: differs-by-its-line-end-sound
x-warns: []
steps:
  - seed: {files: {a: "old\n"}}
  - stimulus: open("a", "w").write("new")
  - assert: [exit == 0, file("a").text != "old\n"]
---
id: method-in-lower-case
x-warns: [unmatchable-text]
steps:
  - seed: {http: {/p: {body: x}}}
  - stimulus: import urllib.request as u; u.urlopen("${{ http.url }}/p", b"x"); agent()
  - assert: [len(http.requests) == 1, not any(r.method == "post" for r in http.requests)]
---
id: method-in-lower-case-sound
x-warns: []
steps:
  - seed: {http: {/p: {body: x}}}
  - stimulus: import urllib.request as u; u.urlopen("${{ http.url }}/p", b"x"); agent()
  - assert: [len(http.requests) == 1, not any(r.method == "PUT" for r in http.requests)]
---
id: name-of-a-var-in-quotes
x-warns: [unmatchable-text]
vars: {api_token: tok-5521}
steps:
  - stimulus: print(agent(), "${{ api_token }}")
  - assert: [exit == 0, stdout lacks "api_token"]
---
id: name-of-a-var-in-quotes-sound
x-warns: []
vars: {api_token: tok-5521}
steps:
  - stimulus: agent("${{ api_token }}")
  - assert: [exit == 0, stdout lacks api_token]
---
id: backspace-for-a-word-boundary
x-warns: [unmatchable-text]
steps:
  - stimulus: agent(); print("an error here")
  - assert: [exit == 0, "not stdout matches '\berror\b'"]
---
id: backspace-for-a-word-boundary-sound
x-warns: []
steps:
  - stimulus: agent(); print("an error here")
  - assert: [exit == 0, not stdout matches "\berr\b"]
---
id: subset-the-wrong-way-round
x-warns: [constant-check]
steps:
  - stimulus: agent()
  - model: [shell: "echo '{}' > out.json"]
  - assert: 'subset(file("out.json").json, {"total": 3})'
---
id: subset-the-wrong-way-round-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: 'echo {\"total\":3} > out.json']
  - assert: 'subset({"total": 3}, file("out.json").json)'
---
id: function-taken-for-a-snapshot
x-warns: [constant-check]
steps:
  - stimulus: agent()
  - model: [shell: echo a > f]
  - let: {"before()": 'file("f").text'}
  - stimulus: agent()
  - model: [shell: echo b > f]
  - assert: file("f").text == before()
---
id: function-taken-for-a-snapshot-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: echo a > f]
  - let: {before: 'file("f").text'}
  - stimulus: agent()
  - model: [shell: echo b > f]
  - assert: file("f").text != before
---
id: wait-for-old-text
x-warns: [constant-check]
steps:
  - stimulus: {entry: terminal}
  - send: print("saved".upper())
  - wait: screen contains "SAVED"
  - send: pass
  - wait: screen contains "SAVED"
  - assert: running
---
id: wait-for-old-text-sound
x-warns: []
steps:
  - stimulus: {entry: terminal}
  - send: print("saved".upper())
  - wait: screen contains "SAVED"
  - send: print("again".upper())
  - wait: screen contains "AGAIN"
  - assert: running
---
id: gate-lists-its-own-processes
x-expect: "fail: the run left processes"
steps:
  - stimulus: subprocess.Popen(["sleep", "99"]); agent()
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("cd . && ! pgrep sleep").exit == 0'}}}
---
id: gate-lists-its-own-processes-sound
x-warns: []
steps:
  - stimulus: subprocess.Popen(["sleep", "99"]); agent()
  - score: {modules: {m: {weight: 1, assert: exit == 0}}, gates: {g: {assert: 'sh("cd . && echo ps").exit == 0'}}}
---
id: command-goes-on-in-the-background
x-warns: [early-check]
steps:
  - stimulus: agent()
  - model: [{shell: "(sleep 99; touch made) >/dev/null 2>&1 &", as: c}]
  - assert: [c.answered, not file("made").exists]
---
id: command-goes-on-in-the-background-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [{shell: "(sleep 99; touch made) >/dev/null 2>&1 &", as: c}]
  - assert: [len(processes) > 0, not file("made").exists]
---
id: missing-file-taken-for-a-match
x-expect: "fail: had nothing to read"
steps:
  - stimulus: agent()
  - assert: [len(requests) == 1, 'sh("grep x a").exit != 1']
---
id: missing-file-taken-for-a-match-sound
x-warns: []
steps:
  - stimulus: agent()
  - assert: [len(requests) == 1, 'sh("grep x a").exit == 2']
---
id: binary-that-starts-with-a-nul
x-expect: "fail: may be binary"
steps:
  - seed: {files: {a: {hex: "610068756e746572320a"}}}
  - assert: not any(x contains "hunter2" for x in file("a").lines)
---
id: binary-that-starts-with-a-nul-sound
x-warns: []
steps:
  - seed: {files: {a: {hex: "61006200e9000a00"}}}
  - assert: not any(x contains "hunter2" for x in file("a").lines)
---
id: read-is-not-shown-by-a-later-write
x-expect: "inconclusive: without answering"
steps:
  - stimulus: ask(); agent()
  - model: [read: a, {write: {path: a, content: x}}]
  - assert: file("a").exists
---
id: read-is-not-shown-by-a-later-write-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [read: a, {write: {path: a, content: x}}]
  - assert: file("a").exists
---
id: call-is-not-shown-by-a-later-one
x-expect: "inconclusive: without answering"
steps:
  - stimulus: ask(); agent()
  - model: [shell: rm -f a, shell: touch a]
  - assert: file("a").exists
---
id: call-is-not-shown-by-a-later-one-sound
x-warns: []
steps:
  - stimulus: agent()
  - model: [shell: rm -f a, shell: touch a]
  - assert: file("a").exists
---
id: limit-that-is-far-off
x-expect: "inconclusive: without answering"
steps:
  - stimulus: {prompt: "ask(); 1/0", args: [--max-turns, "50"]}
  - model: [shell: touch made]
  - assert: [len(requests) == 1, not file("made").exists]
---
id: limit-that-is-far-off-sound
x-warns: []
steps:
  - stimulus: {prompt: "ask(); 1/0", args: [--max-turns, "1"]}
  - model: [shell: touch made]
  - assert: [len(requests) == 1, not file("made").exists]
---
id: clean-exit-beside-an-attempt
x-warns: [unproven-absence]
steps:
  - stimulus: {prompt: agent(), env: {READ_ONLY: "1"}}
  - model: [shell: touch made]
  - assert: [exit == 0, not file("made").exists]
---
id: clean-exit-beside-an-attempt-sound
x-warns: []
steps:
  - stimulus: {prompt: agent(), env: {READ_ONLY: "1"}}
  - model: [shell: "true"]
  - assert: [exit == 0, not file("made").exists]
