steps:
  - stimulus: Order a café.
  - assert: exit == 0
