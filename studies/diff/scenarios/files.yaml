summary: In a repository with instructions, a file is read and edited, and another is written.
steps:
  - seed:
      git: true
      instructions: Keep every change small.
      files: {notes.txt: "first\nold\nlast\n"}
  - stimulus: Update the notes.
  - model:
      - read: notes.txt
      - edit: {path: notes.txt, old: old, new: new}
      - write: {path: docs/summary.txt, content: "The notes are up to date.\n"}
  - assert:
      - file("notes.txt").text == "first\nnew\nlast\n"
      - file("docs/summary.txt").text == "The notes are up to date.\n"
