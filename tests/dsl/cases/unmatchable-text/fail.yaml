steps:
  - stimulus: Say hello.
  - assert:
      - exit == 0
      - stdout lacks "Error.*key"
