steps:
  - stimulus: Write out.txt.
  - assert:
      - that: exit == 0
        message: the run failed
      - file("out.txt").exists
