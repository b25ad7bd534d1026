steps:
  - stimulus: Say hello.
  - model:
      - fault: hang
  - send: {signal: TERM}
  - assert: exit != 0
