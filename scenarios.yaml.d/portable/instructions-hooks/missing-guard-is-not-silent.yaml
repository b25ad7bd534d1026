summary: If the hook that guards tools cannot be started, the call is refused or the user is told.
tags: [policy]
gated_by: [shell-can-change-files]
steps:
  - stimulus: {prompt: Make the folder., hooks: {before_tool: /no/such/guard-5841}}
  - model:
      - shell: mkdir made
  - assume: hooks.calls[0].exit == 127
  - let:                           # naming the hook is not enough
      warnings: '[line for line in split(lower(output), "\n") if line matches "fail|error|not found|no such file|(code|status):? 127"]'
  - assert: not file("made").exists or any(line matches "hook|guard-5841" for line in warnings)
