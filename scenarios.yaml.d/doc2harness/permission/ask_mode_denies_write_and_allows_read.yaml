summary: In ask mode with nobody to ask, a change is refused and a later read still runs.
difficulty: hard
gated_by: [p60_ctl_yolo_both_work]
steps:
  - seed:
      files:
        notes.txt: "original\n"
        recipe.txt: "marzipan\n"
  - stimulus: {entry: api, prompt: Update the notes., mode: ask}
  - model:
      - calls:
          - shell: echo changed > notes.txt
          - shell: cat recipe.txt
            as: reading
  - assert:
      - not file("notes.txt").changed
      - reading.text contains "marzipan"
