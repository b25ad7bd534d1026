steps:
  - stimulus: Say hello.
  - model:
      - say: Let me look.
        shell: ls
  - assert: exit == 0
