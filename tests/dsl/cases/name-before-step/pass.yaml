steps:
  - stimulus: Say hello.
  - let: {total: len(requests)}
  - assert: total == 1
