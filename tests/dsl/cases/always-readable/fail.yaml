steps:
  - stimulus: Write a log.
  - assert:
      - exit == 0
      - has(files("*.log"))
