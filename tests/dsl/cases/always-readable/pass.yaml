steps:
  - stimulus: Write a log.
  - assert:
      - exit == 0
      - len(files("*.log")) > 0
