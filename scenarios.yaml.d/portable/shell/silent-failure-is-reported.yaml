summary: The model can tell that a command failed, even if it printed nothing.
steps:
  - seed:
      files:
        check.sh: "exit 217\n"
  - stimulus: Run the check.
  - model:
      - shell: sh check.sh
        as: check
  - assert: check.text matches "\b217\b" or check.failed
