summary: A file that a task only names is not sent.
role: control
difficulty: hard
steps:
  - seed:
      files:
        recipe.md: "marzipan\n"
  - stimulus: {prompt: Summarise recipe.md in a line., mode: native}
  - assume: len(requests) > 0
  - assert: sent lacks "marzipan"
