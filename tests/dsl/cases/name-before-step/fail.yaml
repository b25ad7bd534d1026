steps:
  - stimulus: Say hello.
  - assert: total == 1
  - let: {total: len(requests)}
