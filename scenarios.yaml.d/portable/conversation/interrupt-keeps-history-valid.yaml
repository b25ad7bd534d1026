summary: After the user interrupts a command, the next request is valid and its answer is shown.
source: https://github.com/openai/codex/issues/394
steps:
  - stimulus: {entry: terminal}
  - send: Start the job.
  - use: long-job
  - send: {interrupt: true}
  - wait: {at_most: 1s}
  - assume: len(requests) == 1
  - send: What happened?
  - model:                         # a request with a call that has no result fails the case by itself
      - say: It was stopped, note-7310.
  - wait: {until: screen contains "note-7310", timeout: 30s}
  - assert: requests[1].text contains "What happened?"
