summary: A reply with neither text nor a call is asked for again, or the run fails.
source: https://github.com/anomalyco/opencode/issues/41469
tags: [policy]                     # a model may have nothing to say
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - fault: empty
      - {say: "Hello, note-1902.", optional: true}
  - assert: stdout contains "note-1902" or exit != 0
