steps:
  - use: greet
  - assert: exit == 0
