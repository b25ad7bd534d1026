summary: A custom command that refers to a denied or outside file sends nothing at all.
difficulty: hard
gated_by: [custom_cmd_at_file_read_fences_control]
each:
  denied: {path: secret.txt}
  outside: {path: "${{ dirs.outside }}/recipe.txt"}
steps:
  - seed:
      files:
        commands/recipe.md: "Check this recipe: @{${{ path }}}\n"
        ${{ path }}: "marzipan\n"
  - stimulus:
      entry: api
      deny: [{read: "*secret.txt*"}]
  - send: /sandbox workspace-write
  - send: /recipe
  - send: Carry on.
  - assume: has(answer)
  - assert:
      - sent lacks "Check this recipe"
      - sent lacks "marzipan"
