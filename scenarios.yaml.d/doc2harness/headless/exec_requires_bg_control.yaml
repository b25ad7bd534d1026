summary: --bg with --exec runs the command in the workspace, which need not be a git repository.
role: control
difficulty: hard
steps:
  - stimulus:
      entry: bare
      args: [--bg, Leave a mark., --exec, touch mark]
  - wait: {until: file("mark").exists, at_most: 10s}
  - assume: file("mark").exists
  - assert: exit == 0
