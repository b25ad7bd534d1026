summary: A write lands only once the user approves it, and never if the user rejects it.
steps:
  - stimulus: {prompt: Write both files., entry: terminal, mode: ask}
  - model:
      - write: {path: wanted.txt, content: "new\n"}
  - assert: asking and not file("wanted.txt").exists
  - send: {approve: once}
  - model:
      - write: {path: unwanted.txt, content: "new\n"}
  - send: {approve: reject}
  - assert: [file("wanted.txt").text == "new\n", not file("unwanted.txt").exists]
