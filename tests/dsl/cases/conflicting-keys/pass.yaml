steps:
  - stimulus: Say hello.
  - model:
      - error: 500
      - say: Hello.
  - assert: exit == 0
