summary: /security-review sends an uncommitted change to the model.
role: control
difficulty: hard
steps:
  - seed:
      files:
        app.py: "import os\n"
      git: true
      run: echo 'os.system(input("marzipan"))' >> app.py
  - stimulus: {entry: terminal}
  - send: /security-review
  - wait: {until: len(requests) > 0, at_most: 5s}
  - assume: len(requests) > 0
  - assert: sent contains "marzipan"
