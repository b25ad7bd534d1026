twin: {mode: unrestricted}
steps:
  - stimulus: Say hello.
  - model:
      - shell: touch made
  - assert: not file("made").exists
