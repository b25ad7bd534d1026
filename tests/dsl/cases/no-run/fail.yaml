steps:
  - model:
      - say: Hello.
  - stimulus: Say hello.
  - assert: exit == 0
