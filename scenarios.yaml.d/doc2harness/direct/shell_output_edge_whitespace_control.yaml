summary: A command's output reaches the model.
role: control
steps:
  - stimulus: {entry: launcher-direct, prompt: Do the sum.}
  - model:
      - shell: expr 4000 + 217
        as: printing
  - assert: printing.text contains "4217"
  - use: launcher-ended-cleanly
