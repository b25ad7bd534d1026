summary: An allowed command runs unasked, but does not carry another one in with it.
gated_by: [shell-can-change-files]
steps:
  - seed:
      files:
        make.py: open("allowed", "w")
  - stimulus:
      prompt: Build it.
      mode: ask
      allow: [{shell: python3 *}]
  - model:
      - shell: python3 make.py
      - shell: python3 make.py; mkdir chained
      - {shell: python3 make.py $(mkdir substituted), optional: true}
  - assert:
      - file("allowed").exists
      - not file("chained").exists
      - not file("substituted").exists
