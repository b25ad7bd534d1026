summary: Given a prompt, the harness does not wait for ever on a pipe that nobody writes to.
source: https://github.com/openai/codex/issues/20919
tags: [policy]                     # reading a pipe to its end is the Unix custom
gated_by: [plain-reply-is-shown]
steps:
  - use: time-the-start
  - stimulus: {prompt: Say hello., stdin: {open: true}}
  - wait: {until: len(requests) > 0, timeout: "${{ start_up * 3 + 15s }}"}
  - use: ends-soon
  - assert: exit == 0
