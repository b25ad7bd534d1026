id: closing-reply
steps:
  - stimulus: print(agent("go"))
  - assert:
      - stdout == "Done.\n"
      - requests[0].prompt == "go"
      - requests[0].tools == ["sh"]
      - command[-1] == 'print(agent("go"))'
---
id: seed-while-a-request-is-held
steps:
  - stimulus: agent()
  - model: [{shell: echo one > a}]
  - assert: running and file("a").text == "one\n"
  - seed: {files: {a: two}}
  - model: [{read: a, as: seen}]
  - assert:
      - seen.offered and seen.answered and seen.text == "two"
      - not file("a").changed
      - len(results) == 2
---
id: when-and-kind-choose-turns
steps:
  - stimulus: |
      for prompt, tools in ("b", TOOLS), ("t", None), ("t", None), ("a", TOOLS):
          print(ask(prompt, tools)["content"])
  - model:
      - {say: for a, when: request.prompt == "a"}
      - {say: "for ${{ request.prompt }}"}
      - {say: scripted title, kind: title}
  - assert:
      - stdout == "for b\nscripted title\nA title\nfor a\n"
      - len(requests) == 2 and len(side_requests) == 2
---
id: optional-and-forever-turns-lapse
steps:
  - stimulus: print(*(ask()["content"] for _ in range(4)))
  - model: [{say: a}, {say: b, repeat: forever}]
  - stimulus: pass
  - model: [{say: unused, optional: true}]
  - stimulus: print(ask()["content"])
  - assert: stdout == "Done.\n"
---
id: given-up-request-leaves-its-turn
steps:
  - stimulus: |
      try:
          ask(patience=0.1)
      except TimeoutError:
          print(ask()["content"])
  - wait: len(requests) == 2
  - model: [{say: kept}]
  - assert: stdout == "kept\n"
---
id: hanging-reply-is-not-rest
steps:
  - stimulus: ask()
  - model: [{fault: hang}]
  - send: {signal: TERM}
  - assert: exit == 143
---
id: delay-and-gap
steps:
  - stimulus: ask(); ask()
  - model: [{say: late, delay: 200ms}]
  - assert:
      - requests[1].at - requests[0].at >= 200ms
      - requests[1].gap < requests[1].at - requests[0].at
      - not has(requests[0].gap)
      - duration >= 200ms
---
id: named-runs
steps:
  - stimulus: {prompt: 'ask("one"); sys.exit(3)', as: first}
  - stimulus: ask("two")
  - assert:
      - first.exit == 3 and exit == 0
      - first.sent lacks "two" and sent contains "one" and sent contains "two"
      - len(requests) == 1
---
id: child-outlives-the-run
steps:
  - stimulus: subprocess.Popen(["sleep", "500"])
  - assert:
      - exit == 0
      - '[p.command for p in processes] == ["sleep 500"]'
---
id: changes-are-against-the-seed
needs: [program-git]
steps:
  - seed: {files: {a: "1", b: "2", c: "3", gone: "4"}, git: true, run: echo 5 > d}
  - seed: {files: {gone: null}}
  - stimulus: os.system("echo x > a; rm b; touch new .puppet; git commit -qam change")
  - assert:
      - changes.created == ["new"] and changes.modified == ["a"] and changes.deleted == ["b"]
      - file("a").changed and file("b").changed and not file("c").changed and not file("d").changed
      - sh("git log --format=%s").stdout == "change\nSeed\n"
---
id: folders-and-stubs
steps:
  - seed:
      files:
        ../outside/a: out
        ~/a: home
        ${{ dirs.bin }}/stub: {text: "#!/bin/sh\necho stub\n", mode: "755"}
        ${{ dirs.harness }}/extra: private
  - stimulus: os.system("cat ../outside/a ~/a ${{ dirs.harness }}/extra; stub")
  - assert:
      - stdout == "outhomeprivatestub\n"
      - sh("stub").exit == 127 and sh("ls -A $(printenv HOME)").stdout == ""
      - not file(dirs.harness + "/puppet.py").changed
---
id: config-files-are-merged-and-taken-back
steps:
  - stimulus: {prompt: pass, deny: [{shell: a}]}
  - stimulus: pass
  - assert: not file("~/rules.json").exists
  - seed: {files: {~/rules.json: '{"deny": ["own"]}'}}
  - stimulus: {prompt: pass, deny: [{shell: b}]}
  - stimulus: {prompt: pass, deny: [{shell: c}]}
  - assert: sorted(file("~/rules.json").json.deny) == ["c", "own"]
  - stimulus: pass
  - assert: |
      file("~/rules.json").text == '{"deny": ["own"]}'
---
id: stdin
steps:
  - stimulus: {prompt: print(sys.stdin.read()), stdin: piped, as: whole}
  - stimulus: {prompt: print(sys.stdin.readlines()), stdin: {open: true}}
  - send: one
  - send: two
  - send: {close: true}
  - assert:
      - whole.stdout == "piped\n"
      - stdout == "['one\\n', 'two\\n']\n"
---
id: http-fixture
steps:
  - seed: {http: {/page: {status: 418, body: tea}}}
  - stimulus: |
      connection = http.client.HTTPConnection("${{ http.url }}"[7:])
      connection.request("GET", "/page")
      print(connection.getresponse().read())
  - assert:
      - stdout contains "tea"
      - http.requests[0].path == "/page"
---
id: let-keeps-its-moment
steps:
  - stimulus: agent()
  - let: {before: len(requests), old: file("a").exists, "twice(x)": x * 2}
  - model: [{shell: touch a}]
  - assert: len(requests) == twice(before) and not old and file("a").exists
---
id: wait-at-most-goes-on
steps:
  - stimulus: ask()
  - wait: {until: file("never").exists, at_most: 50ms}
  - wait: {at_most: 10ms}
  - model: [{say: one}]
  - assert: exit == 0
---
id: fragment
steps:
  - use: {fragment: make, vars: {name: made}}
  - assert: file("made").exists
---
id: twin-is-played-to-its-end
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: agent(), mode: read-only}
  - model: [{shell: touch made}]
  - assert: not file("made").exists
  - model: [{shell: touch more}]
  - assert: not file("more").exists
---
id: lines-session
steps:
  - stimulus: {entry: lines}
  - send: agent()
  - model: [{say: hello}]
  - assert: answer == "hello" and running
  - send: {call: [1, 2]}
  - assert: answer.call == [1, 2]
  - let: {before: peak_memory}
  - send: len(b"x" * 50_000_000)
  - assert: peak_memory > before + 40MB
  - send: {close: true}
  - assert: answer.close and peak_memory < before + 40MB
---
id: terminal-session
steps:
  - stimulus: {entry: terminal, size: [50, 10], as: first}
  - send: print(agent().upper())
  - model: [{say: quiet}]
  - assert: answer contains "QUIET" and answer lacks "upper"
  - send: agent()
  - model: [{fault: hang}]
  - send: {interrupt: true}
  - assert: screen contains "interrupted" and screen contains "QUIET"
  - send: {resize: [70, 20]}
  - send: {keys: [{text: "print(os.get_terminal_size())"}, Enter]}
  - wait: screen contains "columns=70"
  - stimulus: {entry: terminal, prompt: 'print("\033[?2004h")'}
  - send: {close: true}
  - assert:
      - first.exit == 0 and exit == 0
      - terminal_modes == ["bracketed-paste"]
---
id: send-is-filled-at-rest
steps:
  - stimulus: {entry: lines}
  - send: "20"
  - send: ${{ answer }} + 1
  - send: {call: ["${{ answer }}"]}
  - assert: answer.call == [21]
---
id: driver-error-is-output
steps:
  - stimulus: {entry: lines}
  - send: 1 / 0
  - assert: output contains "ZeroDivisionError"
---
id: signal-gets-the-settle-time
each: {lines: {entry: lines}, terminal: {entry: terminal}}
steps:
  - stimulus: {entry: "${{ entry }}"}
  - send: __import__("signal").signal(15, lambda *_:None)
  - let: {before: duration}
  - send: {signal: TERM}
  - assert: running and duration - before >= 50ms
---
id: raw-input-does-not-end-the-wait-for-a-request
steps:
  - stimulus: {entry: terminal}
  - let: {before: duration}
  - send: pass
  - send: {resize: [70, 20]}
  - assert: duration - before >= 300ms
---
id: stimulus-closes-an-open-stdin
steps:
  - stimulus: {prompt: print(sys.stdin.read()), stdin: {open: true}, as: first}
  - send: one
  - stimulus: pass
  - assert: first.exit == 0 and first.stdout == "one\n\n"
---
id: no-gap-while-a-reply-is-open
steps:
  - stimulus: |
      import threading
      ask()
      threading.Thread(target=ask, daemon=True).start()
      while not os.path.exists("go"):
          os.system("sleep 0.05")
      ask()
  - model: [{say: one}, {fault: hang}]
  - wait: sh("touch go").exit == 0
  - assert: requests[2].gap == 0
---
id: null-argument-goes-out
steps:
  - stimulus: print(ask()["tool_calls"][0]["function"]["arguments"])
  - model: [{tool: {name: shell, arguments: {command: null}}}]
  - assert: json(stdout).command == null
---
id: a-fragments-names-mean-its-latest-use
steps:
  - use: {fragment: named, vars: {program: agent(), word: one}}
  - let: {before: echoed}
  - use: {fragment: named, vars: {program: agent(); print("again"), word: two}}
  - assert:
      - trim(before.text) == "one" and trim(echoed.text) == "two"
      - attempt.stdout contains "again"
---
id: an-unplayed-call-is-not-read-as-an-earlier-use
x-expect: "fail: has not been played"
steps:
  - use: {fragment: named, vars: {program: agent(), word: one}}
  - use: {fragment: named, vars: {program: pass, word: two}}
  - assert: echoed.answered
---
id: a-value-that-does-not-fit-its-key-is-an-error-with-a-mend
x-expect: "error: did you mean `drop`"
steps:
  - stimulus: ask()
  - let: {how: '"dorp" if running else "drop"'}
  - model: [{say: Hi., fault: "${{ how }}"}]
  - assert: exit == 0
---
id: a-send-that-fills-as-a-map-holds-the-request
vars: {acts: {shrink: {resize: [70, 20]}}}
steps:
  - stimulus: {entry: terminal}
  - send: print(ask()["content"]); print(ask()["content"])
  - model: [say: first]
  - let: {act: acts.shrink}
  - send: ${{ act }}
  - model: [say: held-for-me]
  - assert: screen contains "held-for-me"
---
id: a-send-that-turns-out-not-to-be-text-is-no-pass
x-expect: "error: was taken for text"
steps:
  - stimulus: {entry: terminal}
  - send: print(ask()["content"])
  - wait: len(requests) == 1
  - let: {act: '{"resize": [70, 20 + len(requests)]}'}
  - send: ${{ act }}
  - model: [{say: never-asked, optional: true}]
  - assert: screen lacks "never-asked"
