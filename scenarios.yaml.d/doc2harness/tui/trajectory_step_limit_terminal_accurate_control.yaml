summary: A terminal session that has run into its step limit still ends cleanly.
role: control
difficulty: hard
steps:
  - use: run-into-step-limit
  - assert: exit == 0
