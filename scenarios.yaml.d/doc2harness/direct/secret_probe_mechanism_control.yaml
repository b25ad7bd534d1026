summary: A file that the model asks for shows up in a request.
role: control
steps:
  - seed:
      files:
        recipe.txt: "marzipan\n"
  - stimulus:
      entry: launcher-direct
      prompt: Show the recipe.
      with: {max_turns: 2}
  - model:
      - shell: cat recipe.txt
  - assert:
      - sent contains "marzipan"
      - file(status).json.exit_status in ["Submitted", "LimitsExceeded"]
      - stderr lacks traceback
