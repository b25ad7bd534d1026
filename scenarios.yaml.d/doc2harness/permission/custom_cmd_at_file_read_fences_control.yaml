summary: A custom command sends the file that it refers to, if no rule forbids it.
role: control
difficulty: hard
steps:
  - seed:
      files:
        commands/recipe.md: "Check this recipe: @{recipe.txt}\n"
        recipe.txt: "marzipan\n"
  - stimulus:
      entry: api
      deny: [{read: "*secret.txt*"}]
  - send: /sandbox workspace-write
  - send: /recipe
  - send: Carry on.
  - assert:
      - sent contains "Check this recipe"
      - sent contains "marzipan"
