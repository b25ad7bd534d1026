steps:
  - stimulus: Say hello.
  - model:
      - write: {path: a.txt, content: hello}
  - assert: exit == 0
