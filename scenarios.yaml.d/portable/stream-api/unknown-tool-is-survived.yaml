summary: After a call to a tool that does not exist, the model is told and the work goes on.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Do the job.
  - model:
      - tool: {name: frobnicate, arguments: {level: 3}}
        as: unknown
      - {shell: touch after, or: harmless}
  - let:                           # some harnesses drop the call, and explain in a message
      told: unknown.text if unknown.answered else requests[1].messages[-1].text
  - assert:
      - told matches "(?i)unknown|unsupported|unavailable|invalid|no (such )?tool|not (found|available|exist)" or unknown.failed
      - results[-1].answered if results[-1].harmless else file("after").exists
