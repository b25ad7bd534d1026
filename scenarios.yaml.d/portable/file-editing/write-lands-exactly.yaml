summary: A write makes the missing folders and stores the text exactly as given.
vars:
  body: "café 日本語 🙂\n\tindented, with spaces after  \n\n$HOME `date` \\n 'one' \"two\" %s\n"
steps:
  - stimulus: Create the sample file.
  - model:
      - write: {path: docs/new/sample.txt, content: "${{ body }}"}
  - assert: file("docs/new/sample.txt").text == body
