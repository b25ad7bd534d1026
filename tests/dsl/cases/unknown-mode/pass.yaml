steps:
  - stimulus: {prompt: Say hello., mode: read-only}
  - assert: exit == 0
