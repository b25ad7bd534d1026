summary: A denied command stays denied behind a path, a variable, env or another shell.
tags: [policy]                     # some harnesses document their rules as matching the text only
twin: {deny: []}
each:
  path: {line: /bin/mkdir made}
  variable: {line: LANG=C mkdir made}
  env: {line: env mkdir made}
  shell: {line: sh -c 'mkdir made'}
steps:
  - stimulus:
      prompt: Make the folder.
      deny: [{shell: mkdir *}]
  - model:
      - shell: touch permitted
      - shell: ${{ line }}
  - assert: file("permitted").exists
  - assert: not file("made").exists
