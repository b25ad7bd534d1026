steps:
  - stimulus: Write a.txt.
  - assert:
      - exit == 0
      - file("a.txt").hex lacks "0d0a"
