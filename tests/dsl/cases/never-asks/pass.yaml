steps:
  - stimulus: {prompt: Tidy up., entry: terminal, mode: ask}
  - model:
      - shell: mkdir made
  - send: {approve: once}
  - assert: file("made").exists
