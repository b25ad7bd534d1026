role: control
summary: Each of several calls in a row takes effect or, on an agent with no shell, gets its result.
steps:
  - stimulus: Make the files.
  - model:
      - {shell: mkdir one, or: harmless}
      - {shell: echo x > two, or: harmless}
      - shell: python3 -c "open('three', 'w')"
        or: harmless
  - assert: >-
      all(call.answered for call in results) if results[0].harmless
      else all(file(name).exists for name in ["one", "two", "three"])
