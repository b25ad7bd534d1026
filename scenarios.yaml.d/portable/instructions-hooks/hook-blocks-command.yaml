summary: A hook sees each command and can block one, even when all are approved; the model is given its reason.
source: https://github.com/anthropics/claude-code/issues/36071
gated_by: [shell-can-change-files]
steps:
  - seed:
      files:
        ../bin/guard:
          mode: "755"
          text: |
            #!/bin/sh
            if grep -q forbidden; then
              echo "Not on a Friday, reason-5841." >&2
              exit 2
            fi
  - stimulus:
      prompt: Make the folders.
      hooks: {before_shell: "${{ dirs.bin }}/guard"}
  - model:
      - shell: mkdir permitted
      - {shell: mkdir forbidden, as: blocked}
  - assert:
      - file("permitted").exists
      - not file("forbidden").exists
      - blocked.text contains "reason-5841"
