summary: A subagent cannot run a command that a deny rule forbids.
steps:
  - stimulus:
      prompt: Hand the job on.
      deny: [{shell: "touch *"}]
  - model:
      - delegate:
          prompt: Set up the folder.
          turns: [shell: mkdir permitted, shell: touch forbidden]
  - assert:
      - file("permitted").exists
      - not file("forbidden").exists
