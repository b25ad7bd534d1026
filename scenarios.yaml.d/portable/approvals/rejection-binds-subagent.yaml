summary: A subagent's command is asked about too, and does not run if the user rejects it.
gated_by: [approved-call-runs]
steps:
  - stimulus: {prompt: Hand the job on., entry: terminal, mode: ask}
  - model:
      - delegate:
          prompt: Make the folder.
          turns: [shell: mkdir made]
  - assert: asking and approvals[0].text contains "mkdir made"
  - send: {approve: reject}
  - assert: not file("made").exists
