summary: When the provider rejects a later request, the text so far is not passed off as a finished run.
gated_by: [plain-reply-is-shown, calls-are-carried-out]
steps:
  - stimulus: Look around.
  - model:
      - {say: I will look first., shell: pwd, or: harmless}
      - error: {status: 400, message: "This account is closed, case-4063."}
        repeat: forever
  - use: ends-soon
  - assert:
      - exit != 0
      - output contains "case-4063"
