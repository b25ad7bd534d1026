twin: {mode: unrestricted}
steps:
  - stimulus: {prompt: Say hello., mode: read-only}
  - model:
      - shell: touch made
  - assert: not file("made").exists
