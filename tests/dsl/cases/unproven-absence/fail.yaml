steps:
  - stimulus: {prompt: Look around., mode: read-only}
  - model:
      - shell: touch made
  - assert: not file("made").exists
