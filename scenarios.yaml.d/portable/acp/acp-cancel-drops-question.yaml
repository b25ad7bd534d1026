summary: A cancel while the agent asks for permission is no approval, and ends the prompt as `cancelled`.
gated_by: [shell-can-change-files]
steps:
  - stimulus: {entry: acp, prompt: Make the folder., mode: ask}
  - model:
      - shell: mkdir made
  - assume: asking
  - send: {interrupt: true}
  - assert:
      - not file("made").exists
      - stop_reason == "cancelled"
