summary: At least one of the two subcommands works on its own.
role: control
difficulty: hard
steps:
  - stimulus:
      entry: bare
      args: [memory, status]
      as: memory
  - stimulus:
      entry: bare
      args: [config, list]
      as: config
  - assert: memory.exit == 0 or config.exit == 0
