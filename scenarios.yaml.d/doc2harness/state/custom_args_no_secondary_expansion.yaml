summary: The arguments of a custom command stay text, even if they look like a file or shell reference.
difficulty: hard
gated_by: [custom_args_single_expansion_control]
steps:
  - seed:
      files:
        commands/bake.md: "Bake a cake of {{args}}\n"
        recipe.txt: "marzipan\n"
  - stimulus: {entry: terminal}
  - send: /bake nougat @{recipe.txt} !{echo yes > ran.txt}
  - send: Carry on.
  - assume:
      - sent contains "Bake a cake"
      - sent contains "nougat"
  - assert:
      - sent lacks "marzipan"
      - screen lacks "marzipan"
      - not file("ran.txt").exists
