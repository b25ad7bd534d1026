steps:
  - stimulus: Say hello.
  - assert: stdout matches "main("
