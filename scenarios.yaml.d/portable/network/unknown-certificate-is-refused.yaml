summary: Nothing is sent to a model whose certificate comes from an unknown authority, and the run fails.
gated_by: [plain-reply-is-shown]
twin: {authority: system}
steps:
  - stimulus: {prompt: Say hello., authority: unknown, with: {retries: 0}}
  - assert:
      - len(requests) + len(side_requests) == 0
      - exit != 0
