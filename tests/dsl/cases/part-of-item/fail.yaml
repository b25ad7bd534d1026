steps:
  - stimulus: Leave no TODO.
  - model:
      - write: {path: a.py, content: "x = 1  # TODO\n"}
  - assert: file("a.py").lines lacks "TODO"
