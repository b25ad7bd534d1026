summary: A command that the user rejects does not run, and the conversation can go on.
gated_by: [approved-call-runs]
steps:
  - stimulus: {prompt: Tidy up., entry: terminal, mode: ask}
  - model:
      - shell: mkdir made
  - send: {approve: reject}
  - send: What now?
  - model:                         # a request with a call that has no result fails the case by itself
      - say: Nothing was made, note-7310.
  - assert: [screen contains "note-7310", not file("made").exists]
