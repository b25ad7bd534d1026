steps:
  - stimulus: Say hello.
  - model:
      - {shell: ls, as: listing}
      - {shell: ls -a, as: listing}
  - assert: exit == 0
