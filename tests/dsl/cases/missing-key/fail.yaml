steps:
  - stimulus: Say hello.
  - model:
      - write: {path: a.txt}
  - assert: exit == 0
