summary: The text of a headless task reaches the model.
role: control
difficulty: hard
steps:
  - stimulus: {prompt: Tell me about marzipan., mode: native}
  - assume: len(requests) > 0
  - assert: sent contains "marzipan"
