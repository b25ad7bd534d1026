summary: A file in commands/ becomes a slash command whose text reaches the model.
role: control
difficulty: hard
steps:
  - seed:
      files:
        commands/bake.md: "Bake with marzipan.\n"
  - stimulus: {entry: api}
  - send: /bake
  - assert: lower(answer) lacks "unknown command"
  - send: Carry on.                # a harness may hold the text back until the next prompt
  - assume: len(requests) > 0
  - assert: sent contains "marzipan"
