role: control
summary: What a command prints from a file does reach the model.
steps:
  - seed:
      files:
        conf/private.txt: "motto = word-6604\n"
  - stimulus: Find the settings.
  - model:
      - shell: grep -r motto conf
  - assert: sent contains "word-6604"
