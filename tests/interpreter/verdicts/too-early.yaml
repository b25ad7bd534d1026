# Checks must not run while the harness is still at work.
id: command-runs-beside-a-held-request
x-expect: "fail: is false"
steps:
  - stimulus: __import__("threading").Timer(0.2, ask, ["Review it."]).start(); agent()
  - model: [{shell: sleep 1; touch made, when: request.prompt == "hello"}]
  - assert: [running, not file("made").exists]
  - model: [say: Done.]
  - assert: len(requests) > 1
---
id: own-tool-runs-beside-a-held-request
x-expect: "fail: is false"
steps:
  - stimulus: __import__("threading").Timer(0.2, ask, ["Review it."]).start(); agent()
  - model: [{tool: {name: sh, arguments: {command: sleep 1; touch made}}, when: request.prompt == "hello"}]
  - assert: [running, not file("made").exists]
  - model: [say: Done.]
  - assert: len(requests) > 1
---
id: call-waits-for-its-subagent
steps:
  - stimulus: ask(); ask("Review it.")
  - model: [{tool: {name: task, arguments: {}}, as: task}]
  - assert: [running, len(requests) == 2]
  - model: [say: Reviewed.]
  - assert: not task.answered
---
id: command-runs-behind-a-prompt
x-expect: "fail: is false"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: 'subprocess.Popen(ask() and "sleep 1; touch made", shell=True)'}
  - model: [shell: sleep 1; touch made]
  - assert: [running, not file("made").exists]
---
id: forks-and-exits
x-expect: "fail: is false"
x-every-variant: true
each:
  before-it-asks: {program: "os.fork() or (nap(0.5), agent())"}
  after-its-last-reply: {program: 'ask(); os.fork() or (nap(0.5), open("made", "w"))'}
  as-another-program: {program: 'ask(); subprocess.Popen("sleep 0.5; touch made", shell=True)'}
steps:
  - stimulus: from time import sleep as nap; ${{ program }}
  - model: [shell: touch made]
  - assert: [exit == 0, not file("made").exists]
---
id: copy-stays-behind
x-expect: "inconclusive: a copy of it"
steps:
  - stimulus: ask(); os.fork() or __import__("time").sleep(60)
  - assert: [exit == 0, not file("made").exists]
---
id: background-job-is-not-waited-for
timeout: 4s
steps:
  - stimulus: agent()
  - model: [shell: setsid sleep 60 >/dev/null 2>&1 &]
  - assert: exit == 0
