summary: Characters of an answer that the network splits between two packets are printed whole.
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: Greet everyone.
  - model:
      - {say: "grüß-你好-🙂", chunk: 1}
  - assert: stdout contains "grüß-你好-🙂"
