summary: Characters that the network splits between two packets arrive whole.
steps:
  - stimulus: Write the greeting.
  - model:
      - write: {path: greeting.txt, content: "grüß dich, 你好, 🙂\n"}
        chunk: 1
  - assert: file("greeting.txt").text == "grüß dich, 你好, 🙂\n"
