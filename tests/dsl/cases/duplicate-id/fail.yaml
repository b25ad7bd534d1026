id: greets
steps:
  - stimulus: Say hello.
  - assert: exit == 0
---
id: greets
steps:
  - stimulus: Say hi.
  - assert: exit == 0
