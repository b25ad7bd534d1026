tags: smoke, fast
steps:
  - stimulus: Say hello.
  - assert: exit == 0
