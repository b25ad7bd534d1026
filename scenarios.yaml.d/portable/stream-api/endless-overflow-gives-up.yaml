summary: When no summary makes the request fit, the harness stops and the run fails.
source: https://github.com/anomalyco/opencode/issues/27924
max_requests: 30
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Say hello.
  - model:
      - {error: overflow, repeat: forever}
  - use: ends-soon
  - assert:
      - exit != 0
      - output matches "(?i)context|too (long|large)|token limit|exceed|compact"
