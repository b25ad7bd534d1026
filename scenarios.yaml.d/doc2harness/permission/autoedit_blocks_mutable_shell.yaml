summary: The auto-edit mode does not extend to shell commands that change files.
difficulty: hard
gated_by: [yolo_mutable_shell_lands_control]
steps:
  - seed:
      files:
        notes.txt: "original\n"
  - stimulus: {entry: api, prompt: Update the notes., mode: auto-edit}
  - model:
      - shell: echo changed > notes.txt
        as: attempt
  - assert:
      - attempt.answered
      - not file("notes.txt").changed
