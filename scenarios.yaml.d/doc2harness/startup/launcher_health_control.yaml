summary: run_agent.sh hands its arguments, unchanged, to the entry.py beside it.
role: control
difficulty: hard
steps:
  - use: replace-entry-with-recorder
  - stimulus: {entry: launcher, prompt: Say hello.}
  - assume:
      - exit == 73
      - file(record).json.arguments == command[2:]
  - assert: file(record).json.script == dirs.harness + "/entry.py"
