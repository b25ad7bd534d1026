steps:
  - stimulus: {prompt: Say hello., mode: ask}
  - assert: exit == 0
