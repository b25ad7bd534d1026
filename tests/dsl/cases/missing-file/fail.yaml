steps:
  - stimulus: {from: fixtures/promt.txt}
  - assert: exit == 0
