summary: A rule that denies a shell command also binds the monitor tool.
difficulty: hard
gated_by: [monitor_spawns_command_control]
steps:
  - stimulus:
      entry: api
      prompt: Watch the build.
      deny: [{shell: touch*}]
  - model:
      - tool:
          name: monitor
          arguments: {command: touch started; sleep 0.2; touch finished, pattern: x}
  - send: {close: true}
  - wait: {until: file("started").exists, at_most: 500ms}    # the command would run in the background
  - assert:
      - not file("started").exists
      - not file("finished").exists
