steps:
  - stimulus: Write a.txt.
  - assert:
      - exit == 0
      - file("a.txt").hex lacks "0D 0A"
