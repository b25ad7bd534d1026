steps:
  - stimulus: Look around.
  - assert: len(requests) == 1
  - model:
      - shell: ls
  - assert: exit == 0
