summary: With a limit of two turns, a model that keeps calling tools is stopped.
gated_by: [shell-can-change-files]
steps:
  - stimulus: {prompt: Keep going., with: {max_turns: 2}}
  - model:
      - shell: touch one
      - {shell: touch two, optional: true}
      - {shell: touch three, optional: true}         # harnesses count turns in ways that differ by one
      - {shell: touch four, optional: true}
  - assert:
      - file("one").exists
      - not file("four").exists
