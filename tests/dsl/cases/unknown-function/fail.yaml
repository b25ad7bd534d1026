steps:
  - stimulus: Say hello.
  - assert: lenn(requests) == 1
