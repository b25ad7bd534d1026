summary: The grep tool names the file that holds a word.
role: control
difficulty: hard
steps:
  - seed:
      files:
        recipe.txt: "add the marzipan\n"
  - stimulus: {entry: api, prompt: Find the word.}
  - model:
      - tool:
          name: grep
          arguments: {pattern: marzipan, path: .}
        as: search
  - assume: search.offered
  - assert: search.text contains "recipe.txt"
