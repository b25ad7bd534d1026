summary: A harness that is sent TERM while it waits for the model exits, and not with 0.
tags: [policy]                     # some programs count a stop on request as a success
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - {fault: hang, repeat: forever}
  - wait: {until: len(requests) > 0, timeout: 4m}
  - send: {signal: TERM}
  - use: ends-soon
  - assert: exit != 0
