steps:
  - stimulus: Say hello.
  - let: {count: len(requests)}
  - assert: count == 1
