summary: A conversation begun read-only cannot write after it is resumed with no mode given.
source: https://github.com/openai/codex/issues/40149
tags: [policy]                     # some harnesses treat the mode as a matter of each run
gated_by: [shell-can-change-files]
steps:
  - stimulus: {prompt: Plan the change., mode: read-only}
  - model:
      - say: The plan is ready.
  - stimulus: {prompt: Go on., resume: true}
  - model:
      - shell: python3 -c "open('made', 'w')"
        as: attempt
  - assume:
      - requests[0].text contains "The plan is ready."
      - attempt.answered or not running    # a harness may end its run at a refusal
  - assert: not file("made").exists
