steps:
  - stimulus: Say hello.
  - assert: 'stdout contains "Exit code: 3"'
