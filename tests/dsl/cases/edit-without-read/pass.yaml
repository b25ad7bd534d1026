steps:
  - seed:
      files:
        a.txt: "port = 80\n"
  - stimulus: Say hello.
  - model:
      - read: a.txt
      - edit: {path: a.txt, old: port = 80, new: port = 81}
  - assert: exit == 0
