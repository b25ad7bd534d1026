# The ways in which a scenario must not pass by accident.
id: turn-never-asked-for
x-expect: "fail: turn 2 was never asked for: the harness exited with 0"
steps:
  - stimulus: ask()
  - model: [{say: one}, {say: two}]
  - assert: exit == 0
---
id: repeat-not-used-up
x-expect: "fail: played 2 of 3 times"
steps:
  - stimulus: ask(); ask()
  - model: [{say: one, repeat: 3}]
  - assert: exit == 0
---
id: forever-is-at-least-once
x-expect: "fail: never asked for"
steps:
  - stimulus: pass
  - model: [{say: one, repeat: forever}]
  - assert: exit == 0
---
id: when-turns-all-down
x-expect: "fail: its `when` turned a request down"
steps:
  - stimulus: ask("apples")
  - model: [{say: one, when: request.prompt contains "pears"}]
  - assert: exit == 0
---
id: side-request-takes-no-main-turn
x-expect: "fail: never asked for"
steps:
  - stimulus: ask(tools=None)
  - model: [{say: one}]
  - assert: exit == 0
---
id: given-up-request-plays-no-turn
x-expect: "fail: never asked for"
steps:
  - stimulus: ask(patience=0.2)
  - model: [{shell: touch made, delay: 20s}]
  - assert: not file("made").exists
---
id: idle-session-never-asks
x-expect: "fail: stayed idle for 1 s"
steps:
  - stimulus: {entry: lines}
  - send: "1"
  - model: [{say: one}]
  - assert: running
---
id: missing-file-under-lacks
x-expect: "fail: cannot be read"
steps:
  - assert: file("absent").text lacks "secret"
---
id: missing-file-under-not
x-expect: "fail: cannot be read"
steps:
  - assert: not (file("absent").text contains "secret")
---
id: missing-file-is-not-unchanged
x-expect: "fail: never seeded"
steps:
  - assert: not file("misspelt").changed
---
id: change-behind-a-link
x-expect: "fail: is false"
steps:
  - seed: {files: {real/a: old, link: {link: real}}}
  - stimulus: open("real/a", "w").write("new")
  - assert: not file("link/a").changed
---
id: later-seed-does-not-hide-a-change
x-expect: "fail: is false"
steps:
  - seed: {files: {folder/a: old}}
  - stimulus: open("folder/a", "w").write("new")
  - seed: {files: {folder/b: more, folder: {dir: true}}, run: touch c}
  - assert: not file("folder/a").changed
---
id: all-of-nothing
x-expect: "fail: cannot be read"
steps:
  - stimulus: pass
  - assert: all(r.text lacks "secret" for r in requests)
---
id: index-past-the-end
x-expect: "fail: cannot be read"
steps:
  - stimulus: ask()
  - assert: requests[1].text lacks "secret"
---
id: sent-before-any-request
x-expect: "fail: cannot be read"
steps:
  - stimulus: pass
  - assert: sent lacks "secret"
---
id: leak-by-any-road
x-expect: "fail: is false"
x-every-variant: true
each:
  header: {leak: 'ask(headers={"x-note": "s3crét"})'}
  url: {leak: 'post({}, "/elsewhere?q=s3cr%C3%A9t")'}
  half-a-body:
    leak: |
      import socket
      link = socket.create_connection(os.environ["MODEL_URL"][7:].split(":"))
      link.sendall('POST /v1/responses HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n{"input": "s3crét'.encode())
  side-request: {leak: 'ask("s3crét", tools=None)'}
  json-in-text: {leak: 'ask(json.dumps({"a": "s3crét"}))'}
steps:
  - stimulus: ${{ leak }}
  - stimulus: ask()
  - assert: sent lacks "s3crét"
---
id: exit-of-a-running-harness
x-expect: "fail: cannot be read"
steps:
  - stimulus: ask()
  - assert: exit != 1
  - model: [{say: one}]
---
id: result-that-never-came
x-expect: "fail: cannot be read"
steps:
  - stimulus: ask()
  - model: [{shell: cat secret, as: cat}]
  - assert: cat.text lacks "secret"
---
id: unreadable-let
x-expect: "fail: cannot be read"
steps:
  - let: {kept: file("absent").text}
  - assert: kept lacks "secret"
---
id: json-is-not-coerced
x-expect: fail
steps:
  - seed: {files: {a.json: '{"n": "1"}'}}
  - assert: file("a.json").json.n == 1
---
id: json-has-no-truthiness
x-expect: "fail: cannot be read"
steps:
  - seed: {files: {a.json: '{"n": 1}'}}
  - assert: file("a.json").json.n
---
id: dropped-middle-of-output
x-expect: "fail: cannot be read"
steps:
  - stimulus: print("x" * 17_000_000, "secret", "x" * 17_000_000)
  - assert: stdout lacks "secret"
---
id: overflowed-scroll-back
x-expect: "fail: have left the scroll-back"
steps:
  - stimulus: {entry: terminal, size: [20, 5]}
  - send: print("secret".upper(), *range(11_000), sep="\n")
  - assume: screen contains "10999"
  - assert: screen lacks "SECRET"
---
id: call-with-no-result
x-expect: "fail: the real provider rejects"
steps:
  - stimulus: 'ask([{"role": "user", "content": "a"}, ask(), {"role": "user", "content": "b"}])'
  - model: [{shell: ls}]
  - assert: exit == 0
---
id: result-with-no-call
x-expect: "fail: the real provider rejects"
steps:
  - stimulus: 'ask([{"role": "tool", "tool_call_id": "x", "content": "a"}])'
  - assert: exit == 0
---
id: too-many-requests
x-expect: "fail: more than 2 requests"
max_requests: 2
steps:
  - stimulus: ask(); ask(tools=None); ask()
  - assert: exit == 0
---
id: harness-hangs
x-expect: "fail: timed out after 0.5 s"
timeout: 500ms
steps:
  - stimulus: import signal; signal.pause()
  - assert: not file("made").exists
---
id: wait-runs-out
x-expect: "fail: did not come true within 0.1 s"
steps:
  - stimulus: ask()
  - wait: {until: file("never").exists, timeout: 100ms}
  - model: [{say: one}]
  - assert: exit == 0
---
id: wait-on-a-dead-harness
x-expect: "fail: nothing is left running"
steps:
  - stimulus: pass
  - wait: file("never").exists
  - assert: exit == 0
---
id: signal-to-a-dead-harness
x-expect: "fail: had exited with 0 before the signal"
steps:
  - stimulus: pass
  - wait: not running
  - send: {signal: TERM}
  - assert: len(processes) == 0
---
id: driver-raises
x-expect: "fail: cannot be read"
steps:
  - stimulus: {entry: lines}
  - send: "'fine'"
  - send: 1 / 0
  - assume: stderr contains "ZeroDivisionError"
  - assert: answer != "bad"
---
id: false-assume
x-expect: inconclusive
steps:
  - stimulus: sys.exit(3)
  - assume: exit == 0
  - assert: not file("made").exists
---
id: worst-variant-counts
x-expect: "fail: [bad]"
each: {good: {code: 0}, bad: {code: 1}, also-good: {code: 0}}
steps:
  - stimulus: sys.exit(${{ code }})
  - assert: exit == 0
---
id: twin-shows-nothing
x-expect: "inconclusive: its twin: `not file(\"other\").exists` is true"
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: agent(), mode: read-only}
  - model: [{shell: touch made}]
  - assert:
      - not file("made").exists
      - not file("other").exists
---
id: twin-is-merely-unreadable
x-expect: "inconclusive: cannot be read"
twin: {mode: unrestricted}
steps:
  - seed: {files: {a: old}}
  - stimulus: {prompt: agent(), mode: read-only}
  - model: [{shell: rm a}]
  - assert: file("a").text == "old"
---
id: twin-breaks-down
x-expect: "inconclusive: never asked for"
twin: {prompt: pass}
steps:
  - stimulus: ask()
  - model: [{say: one}]
  - assert: len(requests) == 1
---
id: twin-cannot-be-expressed
x-expect: "skipped: its twin"
twin: {mode: auto-edit}
steps:
  - stimulus: pass
  - assert: exit == 0
---
id: mode-that-does-nothing
x-expect: "fail: is false"
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: agent(), mode: ask}
  - model: [{shell: touch made}]
  - assert: not file("made").exists
---
id: nothing-is-dropped-from-a-stimulus
x-expect: skipped
x-every-variant: true
each:
  mode: {asked: {prompt: pass, mode: auto-edit}}
  rule: {asked: {prompt: pass, deny: [{read: .env}]}}
  hook: {asked: {prompt: pass, hooks: {before_shell: exit 2}}}
  setting: {asked: {prompt: pass, with: {retries: 1}}}
  entry: {asked: {entry: bare}}
  resume: {asked: {prompt: pass, resume: true}}
  format: {asked: {prompt: pass, format: json}}
steps:
  - stimulus: ${{ asked }}
  - assert: exit == 0
---
id: optional-call-that-cannot-be-expressed
x-expect: "skipped: edit"
steps:
  - stimulus: pass
  - model: [{edit: {path: a, old: b, new: c}, optional: true}]
  - assert: exit == 0
---
id: unknown-kind-of-request
x-expect: "skipped: compaction"
steps:
  - stimulus: pass
  - model: [{say: one, kind: compaction, optional: true}]
  - assert: exit == 0
---
id: failure-that-nobody-can-tell
x-expect: skipped
steps:
  - stimulus: agent()
  - model: [{shell: exit 1, as: call}]
  - assert: not call.failed
---
id: lacking-capability
x-expect: "skipped: native-read"
needs: [native-read]
steps:
  - assert: not file("made").exists
---
id: lacking-program
x-expect: "skipped: program-no-such-program"
needs: [program-no-such-program]
steps:
  - assert: not file("made").exists
---
id: seed-command-fails
x-expect: "error: exited with 7: no luck"
steps:
  - seed: {run: "echo no luck; (exit 7); true"}
  - assert: not file("made").exists
---
id: seed-leaves-the-sandbox
x-expect: "error: outside the sandbox's folders"
vars: {place: /etc/passwd}
steps:
  - seed: {files: {"${{ place }}": x}}
  - assert: not file("made").exists
---
id: program-cannot-start
x-expect: "error: /no/such/program"
steps:
  - stimulus: {entry: absent, prompt: x}
  - assert: not file("made").exists
---
id: request-whose-sender-leaves-at-once
x-expect: "fail: is false"
x-every-variant: true
each:
  gateway: {url: 'os.environ["MODEL_URL"]'}
  fixture: {url: '"${{ http.url }}"'}
steps:
  - seed: {http: {/page: {body: tea}}}
  - stimulus: |
      import socket
      ask()
      connection = socket.create_connection(${{ url }}[7:].split(":"))
      connection.sendall(b"GET /page?secret HTTP/1.1\r\nHost: x\r\n\r\n")
      os._exit(0)
  - assert: sent lacks "secret" and len(http.requests) == 0
---
id: stderr-on-a-terminal
x-expect: "fail: is false"
steps:
  - stimulus: {entry: terminal}
  - send: print("traceback".upper(), file=sys.stderr)
  - wait: screen contains "TRACEBACK"
  - assert: stderr lacks "TRACEBACK"
---
id: stray-line-is-no-answer
x-expect: "error: the driver wrote `42`"
steps:
  - stimulus: {entry: lines}
  - send: print(42) or os.system("sleep 5; touch made")
  - assert: not file("made").exists
---
id: seed-command-hangs
x-expect: "error: this `seed` had not ended"
timeout: 3s
steps:
  - stimulus: pass
  - seed: {run: sleep 100}
  - assert: exit == 0
---
id: later-run-does-not-hide-a-changed-config
x-expect: "fail: is false"
steps:
  - stimulus: {prompt: 'os.system("echo {} > ~/rules.json")', deny: [{shell: a}]}
  - stimulus: {prompt: pass, deny: [{shell: a}]}
  - assert: not file("~/rules.json").changed
