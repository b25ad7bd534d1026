steps:
  - stimulus: Say hello.
  - score:
      modules:
        made: {weight: 0.8, assert: file("a.txt").exists}
        clean: {weight: 0.2, assert: exit == 0}
