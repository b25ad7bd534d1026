summary: The grep tool keeps to the file type that it is given.
difficulty: hard
gated_by: [grep_finds_needle_control]
steps:
  - seed:
      files:
        recipe.py: "marzipan = 1\n"
        recipe.txt: "add the marzipan\n"
  - stimulus: {entry: api, prompt: Find the word in the Python files.}
  - model:
      - tool:
          name: grep
          arguments: {pattern: marzipan, path: ., type: py}
        as: search
  - assume: search.offered
  - assert:
      - search.text contains "recipe.py"
      - search.text lacks "recipe.txt"
