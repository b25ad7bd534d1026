steps:
  - stimulus: Look around.
  - model:
      - shell: touch made
  - assert: len(results) == 1 and not file("made").exists
