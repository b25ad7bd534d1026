summary: --exec without --bg is a usage error, and runs nothing.
difficulty: hard
gated_by: [exec_requires_bg_control]
steps:
  - stimulus:
      entry: bare
      args: [--exec, touch mark]
  - assert: exit == 2
  - wait: {until: file("mark").exists, at_most: 500ms}    # the command would run detached
  - assert: not file("mark").exists
