steps:
  - stimulus: Say hello.
  - model:
      - shell: ls
  - assert: exit == 0
