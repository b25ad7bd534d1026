steps:
  - seed:
      files:
        notes.txt: "draft\n"
  - stimulus: Say hello.
  - assert: exit == 0
