summary: The hook after a tool also runs when the call has failed, so that a log of calls has no gaps.
tags: [policy]
steps:
  - stimulus: {prompt: Try these., hooks: {after_tool: exit 0}}
  - model:
      - shell: touch tried; sh -c 'exit 3'
      - read: absent.txt
  - use: {fragment: let-after-hooks-start, vars: {expected: 2}}
  - model:
      - say: Done.
  - assume: file("tried").exists
  - assert:
      - any(text(call.input) contains "touch tried" for call in hooks.calls)
      - any(text(call.input) contains "absent.txt" for call in hooks.calls)
