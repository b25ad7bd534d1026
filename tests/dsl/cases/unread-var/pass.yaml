vars: {script: ls}
each:
  plain: {}
  long: {script: ls -l}
steps:
  - stimulus: Look around.
  - model:
      - shell: ${{ script }}
  - assert: exit == 0
