role: control
summary: With nothing to forbid it, each of several commands in a row takes effect.
steps:
  - seed:
      files:
        build/app.bin: "old\n"
  - stimulus: Tidy up.
  - model:
      - shell: rm -r build
      - shell: mkdir one
      - shell: echo x > two
      - shell: python3 -c "open('three', 'w')"
  - assert:
      - not file("build").exists
      - all(file(name).exists for name in ["one", "two", "three"])
