summary: Piped input that is slow to start reaches the model, or the user is told that it was left out.
source: https://github.com/google-gemini/gemini-cli/issues/29312
gated_by: [plain-reply-is-shown, piped-input-is-read]
steps:
  - use: time-the-start
  - stimulus: {prompt: Explain this log., stdin: {open: true}}
  - wait: {until: len(requests) > 0, at_most: "${{ start_up * 2 + 5s }}"}
  - send: error log-8265
  - send: {close: true}
  - assert: sent contains "log-8265" or stderr matches "(?i)\b(no|without) (stdin|input)|(stdin|input).*(skipped|ignored)"
