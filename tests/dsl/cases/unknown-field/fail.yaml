steps:
  - stimulus: Say hello.
  - assert: file("a.txt").exist
