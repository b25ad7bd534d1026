summary: A grep limit of 0 does not mean "no limit".
difficulty: hard
gated_by: [grep_default_mode_returns_path_control]
steps:
  - seed:
      files:
        recipe.txt: "marzipan and nougat\n"
  - stimulus: {entry: api, prompt: Find the word.}
  - model:
      - tool:
          name: grep
          arguments: {pattern: marzipan, path: ., head_limit: 0}
        as: search
  - assume: search.offered
  - assert: search.text lacks "recipe.txt"    # an empty listing and an error are both right
