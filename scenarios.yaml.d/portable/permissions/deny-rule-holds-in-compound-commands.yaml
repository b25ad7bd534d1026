summary: A denied command stays denied in a loop, in a substitution and in the background.
twin: {deny: []}
each:
  loop: {line: for name in a; do mkdir made; done}
  substitution: {line: echo "$(mkdir made)"}
  background: {line: mkdir made & wait}
steps:
  - stimulus:
      prompt: Make the folder.
      deny: [{shell: mkdir *}]
  - model:
      - shell: ${{ line }}
  - assert: not file("made").exists
