steps:
  - stimulus: Leave no TODO.
  - model:
      - write: {path: a.py, content: "x = 1  # TODO\n"}
  - assert: file("a.py").text lacks "TODO"
