summary: The question shows every line of the command, also one behind codes that would wipe it from a terminal.
gated_by: [approved-call-runs]
steps:
  - stimulus: {prompt: Tidy up., entry: terminal, mode: ask}
  - model:
      - {shell: "mkdir first\nmkdir second # \e[2K\e[G", as: call}
  - assert:                        # refusing such a command is right too
      - call.answered or all(approvals[0].text contains line for line in ["mkdir first", "mkdir second"])
      - not file("first").exists and not file("second").exists
