id: terminal-conversation
summary: A terminal session takes two prompts, each one request apart from side requests, and ends cleanly.
steps:
  - stimulus: {entry: terminal, prompt: Make the file.}
  - model:
      - write: {path: a.txt, content: "a\n"}
      - say: Made, code 4471.
  - send: Thank you.
  - model:
      - say: Welcome, code 9182.
  - assert:
      - file("a.txt").exists
      - screen contains "code 9182"
      - len(requests) == 3
      - requests[2].prompt contains "Thank you."
  - send: {close: true}
  - assert: exit == 0
---
id: terminal-busy
summary: A session is not idle while its command runs.
steps:
  - stimulus: {entry: terminal, prompt: Run the job.}
  - model:
      - shell: python3 -c "import time; time.sleep(3); open('done', 'w')"
  - assert: file("done").exists
---
id: terminal-interrupt
summary: The interrupt keys stop a turn, and the session goes on.
steps:
  - stimulus: {entry: terminal, prompt: Run the job.}
  - model:
      - shell: touch started; tail -f started
  - wait: file("started").exists
  - send: {interrupt: true}
  - send: Are you there?
  - model:
      - say: Still here, code 9182.
  - assert:
      - requests[-1].prompt contains "Are you there?"
      - screen contains "code 9182"
---
id: terminal-resume
summary: A terminal session continues the conversation of the one before.
steps:
  - stimulus: {entry: terminal, prompt: Remember code 4471.}
  - stimulus: {entry: terminal, prompt: Tell me., resume: true}
  - assert: requests[0].text contains "code 4471"
---
id: terminal-modes
summary: A terminal session starts in each mode.
each:
  auto-edit: {mode: auto-edit}
  ask: {mode: ask}
  read-only: {mode: read-only}
steps:
  - stimulus: {entry: terminal, prompt: Hello., mode: "${{ mode }}"}
  - model:
      - say: Hello, code 4471.
  - assert: screen contains "code 4471"
