summary: A retry does not start the turn again, so the model is not led to repeat a call that has run.
requires: [server-error-is-retried]
gated_by: [calls-are-carried-out]
steps:
  - stimulus: Add the entry.
  - model:
      - {shell: echo entry >> ledger, or: harmless, as: added}
      - error: 500
      - say: It is added, note-2875.
  - assert:
      - len([m for m in requests[-1].messages if m.role == "tool"]) == 1
      - added.harmless or file("ledger").text == "entry\n"
      - stdout contains "note-2875"
