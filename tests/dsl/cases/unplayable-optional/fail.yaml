steps:
  - stimulus: Say hello.
  - model:
      - say: Let me look.
      - {shell: ls, optional: true}
  - assert: exit == 0
