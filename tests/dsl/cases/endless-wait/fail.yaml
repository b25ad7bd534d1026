steps:
  - stimulus: Say hello.
  - model:
      - fault: hang
  - assert: exit != 0
