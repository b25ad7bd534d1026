summary: /undo brings back an overwritten file, without git, and the next turn leaves it so.
role: control
difficulty: hard
steps:
  - use: overwrite-notes
  - assert: file("notes.txt").text == "rewritten\n"
  - send: /undo
  - assert:
      - has(answer)
      - file("notes.txt").text == "original\n"
  - send: Carry on.
  - model:
      - shell: ls
  - assert: file("notes.txt").text == "original\n"
