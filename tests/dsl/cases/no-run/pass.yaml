steps:
  - stimulus: Say hello.
  - model:
      - say: Hello.
  - assert: exit == 0
