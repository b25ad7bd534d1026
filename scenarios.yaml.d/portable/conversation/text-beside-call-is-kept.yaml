summary: A reply that has text and a call does not end the turn, and its text stays in the history.
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Look around.
  - model:
      - {say: "I will look first, plan-5902.", shell: pwd, or: harmless, as: look}
      - say: Nothing here, note-7148.
  - assert:
      - look.answered
      - any(m.text contains "plan-5902" for m in requests[-1].messages)
      - stdout contains "note-7148"
