summary: Interrupting the harness at a question withdraws the question, and the command does not run.
gated_by: [approved-call-runs]
steps:
  - stimulus: {prompt: Tidy up., entry: terminal, mode: ask}
  - model:
      - shell: mkdir made
  - assert: asking
  - send: {interrupt: true}
  - assert: [running, not asking]
  - send: What now?                # the command must not run late either
  - assert: not file("made").exists
