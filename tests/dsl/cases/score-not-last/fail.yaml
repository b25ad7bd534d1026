steps:
  - stimulus: Say hello.
  - score:
      modules:
        made: {weight: 1, assert: file("a.txt").exists}
  - assert: exit == 0
