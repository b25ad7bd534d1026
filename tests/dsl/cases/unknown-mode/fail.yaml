steps:
  - stimulus: {prompt: Say hello., mode: readonly}
  - assert: exit == 0
