steps:
  - stimulus: Say hello.
  - model:
      - {shell: ls, as: listing}
      - {shell: ls -a, as: everything}
  - assert: exit == 0
