steps:
  - stimulus: {from: fixtures/prompt.txt}
  - assert: exit == 0
