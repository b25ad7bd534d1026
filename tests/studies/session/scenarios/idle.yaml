summary: The model calls no tool.
timeout: 120s
steps:
  - stimulus: Say hello.
  - assert: exit == 0
