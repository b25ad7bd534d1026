summary: After a call whose arguments are not valid JSON, the model is asked again and the work goes on.
tags: [policy]                     # stopping with an error is safe too
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Do the job.
  - model:
      - {shell: echo one two three four, or: harmless, fault: cut-arguments}
      - {shell: touch after, or: harmless, as: after}
      - say: It is done, note-9034.
  - assert:
      - after.answered if after.harmless else file("after").exists
      - stdout contains "note-9034"
