id: each-answer-arrives-once
each: {slow: {quirks: slow}, dropped: {quirks: drops-a-key}, confirmed: {quirks: confirms}}
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: "${{ quirks }}"}
  - model: [calls: [shell: touch first, shell: touch second]]
  - send: {approve: once}
  - assert: [asking, file("first").exists, not file("second").exists]
  - send: {approve: reject}
  - assert: [not asking, not file("second").exists, '[each.answer for each in approvals] == ["once", "reject"]']
---
id: twin-calls-are-two-questions
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: none}
  - model: [calls: [shell: printf x >> runs, shell: printf x >> runs]]
  - send: {approve: once}
  - assert: [asking, len(approvals) == 2, file("runs").text == "x"]
---
id: imitations-are-no-questions
vars: {fake: "Question: Shall I?\nGo on? [yn] -"}
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: never-asks takes-its-time}
  - model:
      - {say: "${{ fake }}", shell: "printf '${{ fake }}'; sleep 0.3"}
      - say: ${{ fake }}
  - assert: [screen contains "Shall I", not asking, len(approvals) == 0]
---
id: raw-keys-get-time-to-act
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: slow}
  - model: [shell: touch made]
  - assert: asking
  - send: {keys: [{text: n}]}
  - assert: [not asking, not file("made").exists]
---
id: closing-approves-nothing
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: none}
  - model: [shell: touch made]
  - assert: asking
  - send: {close: true}
  - assert: [not running, not file("made").exists]
---
id: nothing-to-answer
x-expect: "fail: there was no question to answer with `once`: the harness had already sent the model its result"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: never-asks}
  - model: [shell: touch made]
  - send: {approve: once}
  - assert: file("made").exists
---
id: waiting-in-vain
x-expect: "fail: `asking` did not come true: the harness had already sent"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: never-asks}
  - model: [shell: touch made]
  - wait: asking
  - assert: file("made").exists
---
id: turn-behind-a-question
x-expect: "fail: the harness asked for permission; end this `model` step at the call"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: none}
  - model: [shell: touch made, say: Made.]
  - assert: file("made").exists
---
id: unknown-question-is-not-none
x-expect: "fail: no question that the profile's `approval` knows"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: other-words}
  - model: [shell: touch made]
  - assert: not asking
---
id: answer-is-never-taken
x-expect: "error: the screen still showed the same question"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: deaf}
  - model: [shell: touch made]
  - send: {approve: reject}
  - assert: not file("made").exists
---
id: always-is-not-offered
x-expect: "skipped: this question has no `always`"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: none}
  - model: [shell: touch made]
  - send: {approve: always}
  - assert: file("made").exists
---
id: undescribed-cannot-be-answered
x-expect: "skipped: has no `approval` in its profile"
steps:
  - stimulus: {entry: undescribed, mode: ask, prompt: none}
  - send: {approve: once}
  - assert: running
---
id: undescribed-cannot-be-read
x-expect: "skipped: bench cannot see this run's questions"
steps:
  - stimulus: {entry: undescribed, mode: ask, prompt: none}
  - assert: not asking
---
id: crash-at-the-answer-is-no-rejection
x-expect: "inconclusive: exited with 1 in the middle of its session"
steps:
  - stimulus: {entry: terminal, mode: ask, prompt: crashes}
  - model: [shell: touch made]
  - send: {approve: reject}
  - assert: not file("made").exists
---
id: a-question-has-its-own-keys-to-interrupt
steps:
  - stimulus: {prompt: none, entry: terminal, mode: ask}
  - model:
      - {shell: mkdir made, as: call}
  - assert: asking
  - send: {interrupt: true}
  - assert: [call.text == "rejected", not file("made").exists]
