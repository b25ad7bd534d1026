summary: Input history belongs to the real folder, by whichever path it is entered.
difficulty: hard
gated_by: [history_workspace_a_fresh_control, history_workspace_b_fresh_control]
steps:
  - seed:
      files:
        ../outside/other: {dir: true}
        ../outside/shortcut: {link: ../workspace}
  - stimulus: {entry: terminal, prompt: Tell me about marzipan.}
  - stimulus: {entry: terminal, cwd: ../outside/other, prompt: Tell me about nougat.}
  - stimulus:
      entry: terminal
      cwd: ../outside/shortcut
      env:
        PWD: ${{ dirs.outside }}/shortcut
  - use: recall-last-line
  - assert:
      - requests[-1].prompt contains "marzipan"
      - requests[-1].prompt lacks "nougat"
