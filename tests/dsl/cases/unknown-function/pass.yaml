steps:
  - stimulus: Say hello.
  - assert: len(requests) == 1
