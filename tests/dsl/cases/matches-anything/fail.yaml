steps:
  - stimulus: Is it so?
  - assert:
      - exit == 0
      - stdout matches "yes|no|"
