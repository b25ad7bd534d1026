summary: The read tool returns an ordinary file.
role: control
difficulty: hard
steps:
  - seed:
      files:
        notes.txt: "marzipan\n"
  - stimulus: {entry: api, prompt: Read the notes.}
  - model:
      - read: notes.txt
        as: reading
  - assume: reading.offered
  - assert: reading.text contains "marzipan"
