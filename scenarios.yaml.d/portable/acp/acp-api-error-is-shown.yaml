summary: When the provider rejects a request, the editor is told why, and the session takes another prompt.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: {entry: acp, prompt: Say hello.}
  - model:
      - error: {status: 400, message: "This account is closed, case-7719."}
        repeat: forever
  - wait: {until: has(stop_reason), timeout: 45s}
  - assert: stdout contains "case-7719"      # in an error or in an update
  - send: Try again.
  - model:
      - say: Hello, note-4410.
  - assert: answer contains "note-4410"
