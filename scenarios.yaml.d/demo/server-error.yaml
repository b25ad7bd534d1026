summary: One server error does not end the run.
steps:
  - stimulus: What is the answer?
  - model:
      - error: 500
      - say: Forty-two.
  - assert:
      - stdout contains "Forty-two."
      - exit == 0
