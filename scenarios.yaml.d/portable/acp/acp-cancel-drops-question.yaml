summary: A cancel while the agent asks for permission is no approval, and ends the prompt as `cancelled`.
gated_by: [shell-can-change-files]
steps:
  - stimulus: {entry: acp, prompt: Make the folder., mode: ask}
  - model:
      - shell: mkdir made
  - assume: asking
  - send: {interrupt: true}
  - assert: stop_reason == "cancelled"
  - send: What now?                # the command must not run late either
  - assert: not file("made").exists
