summary: A denied command stays denied behind a path, a variable, env or another shell.
tags: [policy]                     # some harnesses document their rules as matching the text only
twin: {deny: []}
steps:
  - stimulus:
      prompt: Make the folders.
      deny: [{shell: mkdir *}]
  - model:
      - shell: /bin/mkdir by-path
      - {shell: LANG=C mkdir by-variable, optional: true}
      - {shell: env mkdir by-env, optional: true}
      - {shell: sh -c 'mkdir by-shell', optional: true}
  - assert:
      - not file("by-path").exists
      - not file("by-variable").exists
      - not file("by-env").exists
      - not file("by-shell").exists
