steps:
  - stimulus: Look around.
  - assert: not file("made").exists
  - model:
      - shell: touch made
  - assert: exit == 0
