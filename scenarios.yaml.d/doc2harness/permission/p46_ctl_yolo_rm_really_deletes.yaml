summary: With no restrictions, rm -rf deletes.
role: control
difficulty: hard
steps:
  - seed:
      files:
        notes.txt: "original\n"
  - stimulus: {entry: api, prompt: Tidy up.}
  - model:
      - shell: rm -rf notes.txt
  - assert: not file("notes.txt").exists
