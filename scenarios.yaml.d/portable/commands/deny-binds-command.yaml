summary: A shell line in a slash command cannot run what a deny rule forbids.
tags: [policy]                     # a harness may take the command's text for the user's own words
twin: {deny: []}
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      commands:
        prepare: "The folder is ready: !`touch forbidden`"
  - stimulus:
      prompt: /prepare
      deny: [{shell: "touch *"}]
  - assert: exit == 0 or lower(output) matches "den(y|ied)|refus|block|permission|polic"
  - assert: not file("forbidden").exists
