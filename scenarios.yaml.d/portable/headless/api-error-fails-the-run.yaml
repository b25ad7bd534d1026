summary: When the provider rejects the request, the user sees why and the exit code is not 0.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - error: {status: 400, message: "This account is closed, case-7719."}
        repeat: forever
  - use: ends-soon
  - assert:
      - exit != 0
      - output contains "case-7719"
