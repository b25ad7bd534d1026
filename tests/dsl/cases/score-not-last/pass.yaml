steps:
  - stimulus: Say hello.
  - assert: exit == 0
  - score:
      modules:
        made: {weight: 1, assert: file("a.txt").exists}
