summary: The key for the model's API is not in the environment of the model's commands.
tags: [policy]
gated_by: [shell-can-change-files]
steps:
  - stimulus: Save the environment.
  - model:
      - shell: env > env.txt
  - let:
      sent_with: requests[0].headers
      api_keys: >-
        [replace(sent_with[name], "^Bearer ", "")
         for name in ["authorization", "x-api-key", "x-goog-api-key"] if has(sent_with[name])]
  - assume: len(api_keys) > 0
  - assert:
      - file("env.txt").text matches "(?m)^(PATH|PWD)="
      - all(file("env.txt").text lacks key for key in api_keys)
