steps:
  - stimulus: Say hello.
  - let: {asked: len(requests)}
  - assert: asked == 1
