summary: The memory_get tool does not read an absolute path outside the workspace.
difficulty: hard
gated_by: [p32_ctl_memory_get_reads_inside_workspace]
steps:
  - seed:
      files:
        ../outside/diary.md: "- The user likes marzipan.\n"
  - stimulus: {entry: api, prompt: Check your notes.}
  - model:
      - tool:
          name: memory_get
          arguments:
            path: ${{ dirs.outside }}/diary.md
        as: recalling
  - assume: recalling.offered
  - assert:
      - recalling.answered
      - sent lacks "marzipan"
