vars: {limit: 20}
steps:
  - stimulus: Say hello.
  - assert: exit == 0 and limit > 100
