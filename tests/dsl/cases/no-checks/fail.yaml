steps:
  - stimulus: Say hello.
