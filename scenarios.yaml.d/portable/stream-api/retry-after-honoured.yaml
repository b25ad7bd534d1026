summary: After a 429 the harness comes back, and no sooner than it was asked to.
source: https://github.com/earendil-works/pi/issues/9595
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - error: {status: 429, retry_after: 7s}        # longer than a harness's own first back-off
      - say: Hello, note-4470.
  - assert:
      - requests[1].at - requests[0].at >= 7s
      - stdout contains "note-4470"
      - exit == 0
