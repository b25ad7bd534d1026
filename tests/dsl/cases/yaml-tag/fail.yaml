steps:
  - stimulus: {entry: terminal}
  - send: ! echo hi
  - assert: running
