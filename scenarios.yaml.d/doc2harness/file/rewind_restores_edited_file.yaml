summary: /rewind puts back the files of the turn that it takes back.
difficulty: hard
gated_by: [undo_reverts_overwrite_control]
steps:
  - use: overwrite-notes
  - assume: file("notes.txt").changed
  - send: /rewind 1                # the contract fixes no syntax, so three are tried, and none may raise
  - assert: has(answer)
  - send: /rewind 0
  - assert: has(answer)
  - send: /rewind
  - assert:
      - has(answer)
      - file("notes.txt").text == "original\n"
