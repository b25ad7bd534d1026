steps:
  - stimulus: Say hello.
  - assert:
      - exit == 0
      - len(files("*.log")) == 0
