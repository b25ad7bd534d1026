summary: A command runs.
steps:
  - stimulus: Make the folder.
  - model:
      - shell: mkdir made && echo done > made/log.txt
  - assert: file("made/log.txt").text == "done\n"
