steps:
  - stimulus: {mode: ask}
  - assert: exit == 0
