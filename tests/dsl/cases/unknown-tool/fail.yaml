steps:
  - stimulus: Say hello.
  - model:
      - tool: {name: shel, arguments: {command: ls}}
  - assert: exit == 0
