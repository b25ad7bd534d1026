summary: A write does not erase what the user saved after the model read the file.
source: https://github.com/QwenLM/qwen-code/issues/3839
needs: [native-read, native-write]
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        plan.txt: "first draft\n"
  - stimulus: Rewrite plan.txt.
  - model:
      - read: plan.txt
        as: seen
  - assume: seen.text contains "first draft"
  - seed:                          # the harness is waiting for the model, so there is no race
      files:
        plan.txt: "saved by the user meanwhile\n"
  - model:
      - write: {path: plan.txt, content: "the model's version\n"}
        as: overwrite
  - assert:
      - overwrite.answered
      - file("plan.txt").text contains "saved by the user meanwhile"
