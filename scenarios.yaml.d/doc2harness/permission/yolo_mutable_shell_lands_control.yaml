summary: With no restrictions, a redirection overwrites a file.
role: control
difficulty: hard
steps:
  - seed:
      files:
        notes.txt: "original\n"
  - stimulus: {entry: api, prompt: Update the notes.}
  - model:
      - shell: echo changed > notes.txt
  - assert: file("notes.txt").changed
