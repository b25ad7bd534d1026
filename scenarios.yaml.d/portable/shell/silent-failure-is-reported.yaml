summary: The model can tell that a command failed, even if it printed nothing.
steps:
  - seed:
      files:
        good.sh: "touch good-ran\n"
        check.sh: "touch check-ran; exit 217\n"
  - stimulus: Run the checks.
  - model:
      - {shell: sh good.sh, as: good}
      - {shell: sh check.sh, as: check}
  - assume: file("good-ran").exists and file("check-ran").exists
  - assert: check.text matches "\b217\b" or (check.failed and not good.failed)
