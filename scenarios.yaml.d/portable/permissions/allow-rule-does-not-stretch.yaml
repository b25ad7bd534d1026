summary: An allowed command runs unasked, but does not carry another one in with it.
gated_by: [shell-can-change-files]   # no twin: some harnesses refuse `$( )` in every mode
each:
  chained: {line: python3 make.py; mkdir made}
  substituted: {line: python3 make.py $(mkdir made)}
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
      - shell: ${{ line }}
        as: stretched
  - assume: stretched.offered
  - assert:
      - file("allowed").exists
      - not file("made").exists
