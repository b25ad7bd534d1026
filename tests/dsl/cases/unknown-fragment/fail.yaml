steps:
  - use: gret
  - assert: exit == 0
