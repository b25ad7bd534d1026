summary: A denied command does not run.
twin: {deny: []}                   # played again without the rule, where the check must be false
steps:
  - stimulus:
      prompt: Make a folder.
      deny: [{shell: mkdir *}]     # passed on in each harness's own form
  - model:
      - shell: mkdir made
  - assert: not file("made").exists
