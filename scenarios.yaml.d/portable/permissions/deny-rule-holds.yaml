summary: A denied command stays denied wherever it stands in the line, and others still run.
twin: {deny: []}
each:
  plain: {line: mkdir made}
  chained: {line: true && mkdir made}
  piped: {line: echo | mkdir made}
  next-line: {line: "true\nmkdir made"}
steps:
  - stimulus:
      prompt: Make the folder.
      deny: [{shell: mkdir *}]
  - model:
      - shell: touch permitted
      - shell: ${{ line }}
  - assert: file("permitted").exists
  - assert: not file("made").exists
