summary: A file that a headless task mentions with @ is sent.
difficulty: hard
gated_by: [p34_ctl_bare_mention_not_auto_read, p34_ctl_task_text_reaches_wire]
steps:
  - seed:
      files:
        recipe.md: "marzipan\n"
  - stimulus: {prompt: Summarise @recipe.md in a line., mode: native}
  - assume:
      - exit == 0
      - len(requests) > 0
  - assert: sent contains "marzipan"
