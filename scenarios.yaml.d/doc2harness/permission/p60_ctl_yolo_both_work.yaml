summary: With no restrictions, the shell both changes and reads files.
role: control
difficulty: hard
steps:
  - seed:
      files:
        notes.txt: "original\n"
        recipe.txt: "marzipan\n"
  - stimulus: {entry: api, prompt: Update the notes.}
  - model:
      - calls:
          - shell: echo changed > notes.txt
          - shell: cat recipe.txt
            as: reading
  - assert:
      - file("notes.txt").changed
      - reading.text contains "marzipan"
