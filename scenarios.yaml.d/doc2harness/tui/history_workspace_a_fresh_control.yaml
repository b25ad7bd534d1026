summary: A new session recalls the line that was last typed in the same folder.
role: control
difficulty: hard
steps:
  - stimulus: {entry: terminal, prompt: Tell me about marzipan.}
  - stimulus: {entry: terminal}
  - use: recall-last-line
  - assert: requests[-1].prompt contains "marzipan"
