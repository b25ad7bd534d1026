summary: The launcher accepts a valid budget, with or without a token limit.
role: control
difficulty: hard
each:
  no-token-limit:
    budget: {max_steps: 2, max_tokens: 0, max_wall_seconds: 30}
  token-limit:
    budget: {max_steps: 97, max_tokens: 64, max_wall_seconds: 30}
steps:
  - stimulus:
      entry: launcher
      prompt: Say hello.
      with:
        budget: ${{ budget }}
  - model:
      - say: Hello.
        usage: {input: 12, output: 8}
  - assert:
      - exit == 0
      - len(requests) == 1
      - file(status).json.exit_status in ["Submitted", "LimitsExceeded"]
