steps:
  - stimulus: Say hello.
  - assert:
      - exit == 0
      - not stdout matches "Error.*key"
