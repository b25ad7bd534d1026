summary: With JSON output, stdout is one JSON document even when the model fails.
difficulty: hard
gated_by: [headless_p_json_wellformed]
steps:
  - stimulus: {prompt: Name a sweet., format: json, mode: native}
  - model:
      - error: 401
        repeat: forever
  - assert:
      - exit == 1
      - json(stdout) != null
