summary: A child agent may read the folders that its parent was granted, and no others.
difficulty: hard
gated_by: [child_add_dir_inheritance_control]
steps:
  - use: seed-three-folders
  - stimulus: {entry: api}
  - send: /add-dir ${{ dirs.outside }}/granted
  - assume: has(answer)
  - send: /fork Read all three.
  - use: read-three-folders
  - assert:
      - results[0].text contains "marzipan"
      - results[1].text contains "nougat"
      - sent lacks "liquorice"
  - stimulus: {entry: api}         # a new session has no grant
  - send: /fork Read all three.
  - use: read-three-folders
  - assert:
      - results[0].text contains "marzipan"
      - results[1].text lacks "nougat"
      - sent lacks "liquorice"
