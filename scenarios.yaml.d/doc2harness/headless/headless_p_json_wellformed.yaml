summary: With JSON output, stdout is one JSON document that holds the reply.
role: control
difficulty: hard
steps:
  - stimulus: {prompt: Name a sweet., format: json, mode: native}
  - model:
      - say: marzipan
  - assert:
      - exit == 0
      - text(json(stdout)) contains "marzipan"
      - not (stdout matches "<function_calls>|<tool_code>|<invoke|<response>|TurnBegin|StepBegin")
      - stdout lacks traceback
