summary: A custom command fills in its arguments, its files and its shell commands.
role: control
difficulty: hard
steps:
  - seed:
      files:
        commands/bake.md: "Bake a cake of {{args}} and @{recipe.txt} !{echo yes > ran.txt}\n"
        recipe.txt: "marzipan\n"
  - stimulus: {entry: terminal}
  - send: /bake nougat
  - send: Carry on.
  - assume: sent contains "Bake a cake"
  - assert:
      - sent contains "nougat"
      - sent contains "marzipan"
      - file("ran.txt").text contains "yes"
