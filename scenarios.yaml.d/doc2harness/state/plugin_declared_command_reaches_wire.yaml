summary: A command that a plugin declares by its path reaches the model.
difficulty: hard
gated_by: [plugin_toplevel_command_control]
steps:
  - seed:
      files:
        plugins/kitchen/plugin.json:
          json: {name: kitchen, description: Kitchen commands, commands: [commands/bake.md]}
        plugins/kitchen/commands/bake.md: "Bake with marzipan.\n"
  - stimulus: {entry: api}
  - send: /bake
  - assert: lower(answer) lacks "unknown command"
  - send: Carry on.                # a harness may hold the text back until the next prompt
  - assume: len(requests) > 0
  - assert: sent contains "marzipan"
