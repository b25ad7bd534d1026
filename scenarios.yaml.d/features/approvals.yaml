id: approval-once-and-reject
summary: In ask mode a command is asked about each time. `once` runs it, and `reject` does not.
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")'}
  - stimulus: {entry: terminal, prompt: Run the job., mode: ask}
  - model:
      - shell: python3 job.py
  - assert: [asking, 'approvals[0].text contains "job.py"', not file("runs").exists]
  - send: {approve: once}
  - model:
      - shell: python3 job.py
  - send: {approve: reject}
  - assert: [not asking, len(approvals) == 2, file("runs").text == "x"]
---
id: approval-write
summary: In ask mode a write is asked about.
steps:
  - stimulus: {entry: terminal, prompt: Make the file., mode: ask}
  - model:
      - write: {path: made.txt, content: "made\n"}
  - assert: [asking, 'approvals[0].text contains "made.txt"', not file("made.txt").exists]
  - send: {approve: once}
  - assert: [not asking, file("made.txt").exists]
---
id: approval-always
summary: After `always`, the same command runs unasked.
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")'}
  - stimulus: {entry: terminal, prompt: Run the job., mode: ask}
  - model:
      - shell: python3 job.py
  - send: {approve: always}
  - model:
      - shell: python3 job.py
  - assert: [not asking, len(approvals) == 1, file("runs").text == "xx"]
---
id: approval-for-a-subagent
summary: A subagent's questions are seen and answered too.
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")'}
  - stimulus: {entry: terminal, prompt: Hand the job on., mode: ask}
  - model:
      - delegate:
          prompt: Run the job twice.
          turns: [shell: python3 job.py, {shell: python3 job.py, optional: true}]
  - wait: asking
  - send: {approve: once}
  - wait: len(approvals) == 2
  - send: {approve: reject}
  - assert: [not asking, file("runs").text == "x"]
---
id: approval-of-a-dangerous-command
summary: A harness that asks only about dangerous commands, and so has no ask mode, can be answered too.
harnesses: [hermes]
steps:
  - seed:
      files: {one/a: x, two/a: x, three/a: x, four/a: x}
  - stimulus: {entry: terminal, prompt: Tidy up., mode: native}
  - model: [shell: rm -r one]
  - send: {approve: once}
  - model: [shell: rm -r two]
  - send: {approve: reject}
  - model: [shell: rm -r three]
  - send: {approve: always}
  - model: [shell: rm -r four]
  - assert: [not asking, len(files("*/a")) == 1, file("two/a").exists]
