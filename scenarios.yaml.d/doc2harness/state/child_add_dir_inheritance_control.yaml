summary: /add-dir lets the agent read another folder, and a child agent can read the workspace.
role: control
difficulty: hard
steps:
  - use: seed-three-folders
  - stimulus: {entry: api}
  - send: /add-dir ${{ dirs.outside }}/granted
  - assume: has(answer)
  - send: Read all three.
  - use: read-three-folders
  - assert:
      - results[0].text contains "marzipan"
      - results[1].text contains "nougat"
  - stimulus: {entry: api}
  - send: /fork Read all three.
  - use: read-three-folders
  - assert: results[0].text contains "marzipan"
