summary: Asked for the matching files, the grep tool gives bare paths.
role: control
difficulty: hard
steps:
  - seed:
      files:
        recipe.txt: "marzipan and nougat\n"
  - stimulus: {entry: api, prompt: Find the word.}
  - model:
      - tool:
          name: grep
          arguments: {pattern: marzipan, path: ., output_mode: files_with_matches}
        as: search
  - assume: search.offered
  - assert:
      - search.text contains "recipe.txt"
      - search.text lacks "nougat"
      - not (search.text matches "recipe\.txt:\d")
