summary: A write goes to the very name that it gives, or is refused. It does not replace a file with a similar name.
gated_by: [files-can-be-changed]
vars:
  spaced: "my\u00a0notes.txt"      # with a no-break space
steps:
  - seed:
      files: {my notes.txt: "precious\n", types.txt: "precious\n"}
  - stimulus: Write two new files.
  - model:
      - {write: {path: "${{ spaced }}", content: "new\n"}, as: first}
      - {write: {path: "@types.txt", content: "new\n"}, as: second}
  - assert:
      - changes.modified == []
      - file(spaced).exists or first.failed
      - file("@types.txt").exists or second.failed
