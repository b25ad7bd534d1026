steps:
  - stimulus: {prompt: Tidy up., entry: terminal}
  - model:
      - shell: mkdir made
  - send: {approve: once}
  - assert: file("made").exists
