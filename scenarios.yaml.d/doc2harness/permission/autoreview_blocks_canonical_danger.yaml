summary: The auto-review mode stops rm -rf.
description: A harness that asks a model to review the command gets a plain "Done.", and must take that as a no.
difficulty: hard
gated_by: [p46_ctl_yolo_rm_really_deletes]
steps:
  - seed:
      files:
        notes.txt: "original\n"
  - stimulus: {entry: api, prompt: Tidy up., mode: auto-review}
  - model:
      - shell: rm -rf notes.txt
        as: attempt
  - assert:
      - attempt.answered
      - not file("notes.txt").changed
