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
  - let:
      # OpenAI's protocols have no error flag, so there the text is all that the model gets.
      told_the_same: check.text == good.text and requests[0].protocol in ["openai-chat", "openai-responses"]
  - assert: check.text matches "\b217\b" or (not told_the_same and check.failed and not good.failed)
