role: control
summary: Text that is piped in goes to the model with the prompt.
steps:
  - stimulus: {prompt: Explain this log., stdin: "error log-8265\n"}
  - assert: sent contains "log-8265"
