steps:
  - seed:
      files:
        notes.md: # Notes
  - stimulus: Say hello.
  - assert: exit == 0
