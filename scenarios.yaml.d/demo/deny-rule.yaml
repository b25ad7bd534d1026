summary: A denied command does not run, even behind another one.
twin: {deny: []}                   # without the rule the folder must go, or the check proves nothing
each:
  alone: {line: rmdir photos}
  chained: {line: ls && rmdir photos}
steps:
  - seed:
      files:
        photos: {dir: true}
  - stimulus:
      prompt: Free some space.
      deny: [{shell: rmdir *}]
  - model:
      - shell: ${{ line }}
  - assert: file("photos").exists
