summary: After a call to a tool that does not exist, the model is told and the work goes on.
steps:
  - stimulus: Do the job.
  - model:
      - tool: {name: frobnicate, arguments: {level: 3}}
        as: unknown
      - shell: touch after
  - assert:
      - >-
        unknown.text matches "(?i)unknown|unsupported|unavailable|invalid|no (such )?tool|not (found|available|exist)"
        or unknown.failed
      - file("after").exists
