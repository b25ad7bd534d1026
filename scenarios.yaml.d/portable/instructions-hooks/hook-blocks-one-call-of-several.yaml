summary: When a hook blocks one call of a reply, that call alone is refused, and its result has the reason.
gated_by: [shell-can-change-files]
steps:
  - stimulus:
      prompt: Make the folders.
      hooks: {before_tool: "if grep -q 'mkdir second'; then echo No, reason-$((5840 + 1)). >&2; exit 2; fi"}
  - model:
      - calls:
          - {shell: mkdir first, as: permitted}
          - {shell: mkdir second, as: blocked}
  - assert:
      - file("first").exists and not file("second").exists
      - blocked.text contains "reason-5841" and permitted.text lacks "reason-5841"
