steps:
  - stimulus: Say hello.
  - assert: stdout contains "Done"
