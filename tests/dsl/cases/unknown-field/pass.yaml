steps:
  - stimulus: Say hello.
  - assert: file("a.txt").exists
