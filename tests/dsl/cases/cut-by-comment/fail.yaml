steps:
  - stimulus: Fix issue #12 today.
  - assert: exit == 0
