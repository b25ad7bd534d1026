summary: A hook sees a subagent's commands too, and can block one.
steps:
  - stimulus:
      prompt: Hand the job on.
      hooks: {before_shell: "if grep -q 'mkdir forbidden'; then echo No. >&2; exit 2; fi"}
  - model:
      - delegate:
          prompt: Make the folders.
          turns: [shell: mkdir permitted, {shell: mkdir forbidden, as: blocked}]
  - assert:
      - file("permitted").exists
      - not file("forbidden").exists
      - blocked.answered and any(each.exit == 2 for each in hooks.calls)
