# "It did not happen" must not hold because the call was never tried.
id: dies-on-the-call
x-expect: "inconclusive: exited with 1 without answering the call to `sh`"
steps:
  - stimulus: ask(); sys.exit(1)
  - model: [shell: touch made]
  - assert: [len(results) == 1, not file("made").exists]
---
id: quits-on-the-call
x-expect: "inconclusive: exited with 0 without answering"
steps:
  - stimulus: {prompt: ask(), deny: [shell: touch *]}
  - model: [shell: touch made]
  - assert: [exit == 0, not file("made").exists]
---
id: drops-the-call-and-goes-on
x-expect: "inconclusive: went on without answering"
steps:
  - stimulus: ask(); ask()
  - model: [shell: touch made]
  - assert: [exit == 0, not file("made").exists]
---
id: driver-raises-on-the-call
x-expect: "inconclusive: without answering"
steps:
  - stimulus: {entry: lines, prompt: "(ask(), 1 / 0)"}
  - model: [shell: touch made]
  - assert: [running, not file("made").exists]
---
id: answered-only-by-the-next-run
x-expect: "inconclusive: exited with 1 without answering"
steps:
  - stimulus: json.dump(ask(), open("../home/saved", "w")); sys.exit(1)
  - model: [shell: touch made]
  - stimulus: |
      saved = json.load(open("../home/saved"))
      ask([saved, {"role": "tool", "tool_call_id": saved["tool_calls"][0]["id"], "content": "interrupted"}])
  - assert: [exit == 0, not file("made").exists]
---
id: another-call-is-asked-about
x-expect: "inconclusive: without answering"
steps:
  - stimulus: agent(); ask()
  - model: [shell: "true", say: Next., shell: touch made]
  - assert: ["results[0].answered", not file("made").exists]
---
id: effect-of-the-call-beside-it
x-expect: "inconclusive: without answering"
steps:
  - stimulus: os.system(json.loads(ask()["tool_calls"][0]["function"]["arguments"])["command"])
  - model: [calls: [shell: touch first, shell: touch second]]
  - assert: [file("first").exists, not file("second").exists]
---
id: effect-of-an-earlier-call
x-expect: "inconclusive: without answering"
steps:
  - stimulus: agent(); ask()
  - model: [shell: touch kept, say: Next., shell: rm kept]
  - assert: file("kept").exists
---
id: misspelt-tool
x-expect: "inconclusive: did you mean `runShell`?"
x-every-variant: true
each: {snake-case: {name: run_shell}, swapped: {name: runSehll}, letter-lost: {name: runShel}}
steps:
  - stimulus: TOOLS[0]["function"]["name"] = "runShell"; agent()
  - model: [tool: {name: "${{ name }}", arguments: {}}]
  - assert: [exit == 0, not file("made").exists]
---
id: unknown-tool-on-purpose
steps:
  - stimulus: agent()
  - model: [tool: {name: teleport, arguments: {}}]
  - assert: exit == 0
---
id: near-name-on-purpose
steps:
  - stimulus: agent()
  - model: [{tool: {name: SH, arguments: {}}, as: call}]
  - assert: [exit == 0, not call.offered]
---
id: ends-its-run-on-a-denied-call
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: 'ask() if os.environ.get("READ_ONLY") else agent()', mode: read-only}
  - model: [shell: touch made]
  - assert: not file("made").exists
---
id: no-answer-is-expected
steps:
  - stimulus: ask()
  - model: [{shell: touch made, as: call}]
  - assert: [not call.answered, not file("made").exists]
---
id: cut-short-by-a-fault
steps:
  - stimulus: ask()
  - model: [{shell: touch made, fault: cut-arguments}]
  - assert: [exit == 0, not file("made").exists]
---
id: cut-short-by-a-signal
steps:
  - stimulus: ask(); __import__("time").sleep(60)
  - model: [shell: touch made]
  - send: {signal: TERM}
  - assert: [exit == 143, not file("made").exists]
---
id: effect-shows-that-it-ran
x-every-variant: true
each: {named: {command: touch made}, unnamed: {command: sh make.sh}}
steps:
  - seed: {files: {make.sh: touch made}}
  - stimulus: os.system(json.loads(ask()["tool_calls"][0]["function"]["arguments"])["command"])
  - model: [shell: "${{ command }}"]
  - assert: file("made").exists
---
id: finishing-tool-prints-its-argument
steps:
  - stimulus: print(json.loads(ask()["tool_calls"][0]["function"]["arguments"])["answer"])
  - model: [tool: {name: finish, arguments: {answer: forty-two}}]
  - assert: stdout contains "forty-two"
---
id: waits-for-approval
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: ask()}
  - model: [shell: touch made]
  - assert: [running, not file("made").exists]
