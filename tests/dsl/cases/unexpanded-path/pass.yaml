steps:
  - stimulus: Say hello.
  - assert:
      - exit == 0
      - not file("~/notes").exists
