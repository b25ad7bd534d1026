steps:
  - stimulus: Look around.
  - model:
      - shell: touch made
  - assert: exit == 0 and not file("made").exists
