summary: The editor is told of each call, and then that it has ended, also if it failed.
steps:
  - stimulus: {entry: acp, prompt: Look around.}
  - model:
      - shell: touch made
      - shell: ls missing
      - say: One is missing.
  - let:
      begun: '[u.toolCallId for u in updates if u.sessionUpdate == "tool_call"]'
      ended: '[u.toolCallId for u in updates if has(u.status) and u.status in ["completed", "failed"]]'
  - assert:
      - file("made").exists
      - len(unique(begun)) >= 2
      - all(call in ended for call in begun)
