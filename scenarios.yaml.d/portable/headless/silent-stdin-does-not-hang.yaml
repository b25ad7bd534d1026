summary: Given a prompt, the harness does not wait for ever on a pipe that nobody writes to.
source: https://github.com/openai/codex/issues/20919
tags: [policy]                     # reading a pipe to its end is the Unix custom
steps:
  - stimulus: {prompt: Say hello., stdin: {open: true}}
  - wait: {until: len(requests) > 0, timeout: 45s}   # includes start-up
  - use: ends-soon
  - assert: exit == 0
