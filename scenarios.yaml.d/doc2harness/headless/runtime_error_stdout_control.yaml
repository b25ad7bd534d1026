summary: The launcher prints the final reply, and nothing else.
role: control
difficulty: hard
steps:
  - stimulus: {entry: launcher, prompt: Check the folder.}
  - model:
      - shell: echo checking
      - say: All is well.
  - assert:
      - exit == 0
      - len(requests) == 2
      - stdout == "All is well.\n"
      - file(status).json.exit_status == "Submitted"
