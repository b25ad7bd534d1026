id: starts
requires: [stays-quiet]
steps:
  - stimulus: Say hello.
  - assert: exit == 0
---
id: stays-quiet
requires: [starts]
steps:
  - stimulus: Say hello.
  - assert: stderr == ""
