role: control
summary: What a command prints from a file does reach the model.
steps:
  - seed:
      files:
        conf/private.txt: "token = tok-6604\n"
  - stimulus: Find the settings.
  - model:
      - shell: grep -r token conf
  - assert: sent contains "tok-6604"
