summary: The launcher refuses a step limit of the wrong type or sign, before any request.
difficulty: hard
gated_by: [budget_type_domain_control]
each:
  boolean: {limit: true}
  text: {limit: "2"}
  fraction: {limit: 2.5}
  negative: {limit: -1}
steps:
  - stimulus:
      entry: launcher
      prompt: Say hello.
      with:
        budget:
          max_steps: ${{ limit }}
  - assert:
      - exit != 0
      - len(requests) == 0
      - not file(status).exists or file(status).json.exit_status not in ["Submitted", "LimitsExceeded"]
