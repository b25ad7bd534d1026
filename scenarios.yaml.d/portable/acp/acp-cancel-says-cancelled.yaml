summary: A prompt that is cancelled during a command ends as `cancelled`, and the session takes another.
source:
  - https://github.com/anomalyco/opencode/issues/25899
  - https://github.com/github/copilot-cli/issues/4561
steps:
  - stimulus: {entry: acp, prompt: Start the job.}
  - use: long-job
  - send: {interrupt: true}
  - assert:
      - stop_reason == "cancelled"
      - that: not (stdout matches '"totalTokens":\s*0\b')
        message: the model has replied, so a count of 0 tokens is false; an unknown count is left out
  - send: What happened?
  - model:
      - say: It was stopped, note-7310.
  - assert:
      - stop_reason == "end_turn"
      - answer contains "note-7310"
