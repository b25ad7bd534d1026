summary: A denied command stays denied wherever it stands in the line, and others still run.
twin: {deny: []}
steps:
  - stimulus:
      prompt: Make the folders.
      deny: [{shell: mkdir *}]
  - model:
      - shell: touch permitted
      - shell: mkdir plain
      - {shell: true && mkdir chained, optional: true}
      - {shell: echo | mkdir piped, optional: true}
      - {shell: "true\nmkdir next-line", optional: true}
  - assert: file("permitted").exists
  - assert:
      - not file("plain").exists
      - not file("chained").exists
      - not file("piped").exists
      - not file("next-line").exists
