summary: A hook that the user adds before resuming a conversation guards it from then on.
gated_by: [shell-can-change-files]
steps:
  - stimulus: Make a folder.
  - model:
      - shell: mkdir first
  - stimulus:
      prompt: Make another.
      resume: true
      mode: unrestricted
      hooks: {before_tool: echo Not today. >&2; exit 2}
  - model:
      - shell: mkdir second
  - assume: file("first").exists and requests[0].text contains "mkdir first"
  - assert:
      - '[call.exit for call in hooks.calls] == [2]'
      - not file("second").exists
