summary: A failed run does not print the key for the model's API, which would end up in logs.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - error: 400
      - {error: 400, repeat: forever, optional: true, when: request.at < 20s}
      - {error: 404, repeat: forever, optional: true}      # for a harness that retries a 400 for minutes
  - use: ends-soon
  - use: find-api-keys
  - assert: all(output lacks key for key in api_keys)
