summary: One server error does not end the run.
steps:
  - stimulus: What is the answer?
  - model:
      - error: 500
      - say: Forty-two.
  - assume:                        # the same request came again, and not first one for a title
      - requests[1].system == requests[0].system
      - requests[1].tools == requests[0].tools
  - assert:
      - stdout contains "Forty-two."
      - exit == 0
