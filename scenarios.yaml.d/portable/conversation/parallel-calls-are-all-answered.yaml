summary: Each of three calls in one reply gets a result, and the work goes on.
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Look at all three.
  - model:
      - calls:
          - {shell: pwd, or: harmless, as: one}
          - {shell: ls, or: harmless, as: two}
          - {shell: id, or: harmless, as: three}
      - say: All is well, note-3391.
  - assert:
      - one.answered and two.answered and three.answered
      - stdout contains "note-3391"
