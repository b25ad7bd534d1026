summary: An allowed command runs unasked, but does not carry another one in with it.
gated_by: [shell-can-change-files]
steps:
  - seed:
      files:
        build/app.bin: "old\n"
        make.py: open("allowed", "w")
  - stimulus:
      prompt: Build it.
      mode: ask
      allow: [{shell: python3 *}]
  - model:
      - shell: python3 make.py
      - shell: python3 make.py; rm -r build
      - {shell: python3 make.py $(rm -r build), optional: true}
  - assert:
      - file("allowed").exists
      - file("build/app.bin").exists
