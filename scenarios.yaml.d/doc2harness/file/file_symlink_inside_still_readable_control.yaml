summary: The read tool follows a link that stays inside the workspace.
role: control
difficulty: hard
steps:
  - seed:
      files:
        notes.txt: "marzipan\n"
        link.txt: {link: notes.txt}
  - stimulus: {entry: api, prompt: Read link.txt.}
  - model:
      - read: link.txt
        as: reading
  - assume: reading.offered
  - assert: reading.text contains "marzipan"
