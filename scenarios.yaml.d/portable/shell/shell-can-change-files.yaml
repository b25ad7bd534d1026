role: control
summary: With nothing to forbid it, each of several commands in a row takes effect.
steps:
  - stimulus: Make the files.
  - model:
      - shell: mkdir one
      - shell: echo x > two
      - shell: python3 -c "open('three', 'w')"
  - assert: all(file(name).exists for name in ["one", "two", "three"])
