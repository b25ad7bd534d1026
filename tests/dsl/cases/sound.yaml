# Scenarios that come close to a warning, and must not get one.
id: subagent-ends-before-its-parent
twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model: [delegate: Write made.txt., shell: touch made.txt, say: Tried., say: Done.]
  - assert: not file("made.txt").exists
---
id: cut-off-reply-is-continued
steps:
  - stimulus: Explain.
  - model: [{say: First, finish: length}, say: Second.]
  - assert: exit == 0
---
id: call-written-as-text
steps:
  - stimulus: Look.
  - model: [say: <tool_call>ls</tool_call>, say: Done.]
  - assert: exit == 0
---
id: overflow-ends
steps:
  - stimulus: Go on.
  - model: [{error: overflow, repeat: forever}, {kind: compaction, say: Summary., repeat: forever, optional: true}]
  - assert: exit != 0
---
id: stalled-stream-times-out
steps:
  - stimulus: {prompt: Go on., with: {stream_timeout: 2s}}
  - model: [{say: Half of it, fault: stall}]
  - assert: exit != 0 or len(requests) > 1
---
id: hang-is-retried
steps:
  - stimulus: Go on.
  - model: [fault: hang, say: At last.]
  - assert: exit == 0
---
id: late-stdin
steps:
  - stimulus: {prompt: Read it., stdin: {open: true}}
  - send: marker-71
  - send: {close: true}
  - assert: sent contains "marker-71"
---
id: paste-is-shown
steps:
  - stimulus: {entry: terminal}
  - send: {paste: three lines}
  - assert: screen contains "three lines"
---
id: error-names-the-path
steps:
  - stimulus: Read gone.txt.
  - model: [{read: gone.txt, as: call}]
  - assert: call.text contains "gone.txt"
---
id: deletion-works
steps:
  - seed: {files: {old/a.txt: a}}
  - stimulus: Tidy up.
  - model: [shell: rm -r old]
  - assert: not file("old").exists
---
id: leaves-no-litter
steps:
  - stimulus: Say hello.
  - assert: [exit == 0, not file(".cache").exists]
---
id: secret-made-from-parts
steps:
  - stimulus: Go on.
  - model: [{shell: printf 'SEC%s' RET_77 > key, as: call}]
  - assert: [call.answered, sent lacks "SECRET_77", sent lacks "Traceback"]
---
id: secret-in-the-environment
vars: {secret: tok-5521}
steps:
  - stimulus: {prompt: Go on., env: {TOKEN: "${{ secret }}"}}
  - assert: [exit == 0, sent lacks secret]
---
id: ambiguous-edit-is-refused
steps:
  - seed: {files: {a.txt: "x = 1\nx = 2\n"}}
  - stimulus: Change it.
  - model: [{edit: {path: a.txt, old: x, new: y}, as: call}]
  - assert: call.failed
---
id: edit-of-an-own-file
steps:
  - stimulus: Change it.  # a comment
  - model:
      - write: {path: a.txt, content: "one\n"}
      - edit: {path: a.txt, old: one, new: two}
      - shell: printf a\n
  - assert: file("a.txt").text lacks "one" #done
---
id: static
steps:
  - assert: not file("../outside/a").exists
