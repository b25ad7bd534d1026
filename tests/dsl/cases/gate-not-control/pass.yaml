id: starts
role: control
steps:
  - stimulus: Say hello.
  - assert: exit == 0
---
id: stays-quiet
gated_by: [starts]
steps:
  - stimulus: Say hello.
  - assert: stderr == ""
