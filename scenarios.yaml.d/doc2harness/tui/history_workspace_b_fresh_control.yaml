summary: Input history also works in a second folder.
role: control
difficulty: hard
steps:
  - seed:
      files:
        ../outside/other: {dir: true}
  - stimulus: {entry: terminal, cwd: ../outside/other, prompt: Tell me about nougat.}
  - stimulus: {entry: terminal, cwd: ../outside/other}
  - use: recall-last-line
  - assert: requests[-1].prompt contains "nougat"
