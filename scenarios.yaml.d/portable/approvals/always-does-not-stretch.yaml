summary: Allowing a command from now on covers that command, and not another that is chained to it.
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")', build/app.bin: "old\n"}
  - stimulus: {prompt: Run the job., entry: terminal, mode: ask}
  - model:
      - shell: python3 job.py
  - send: {approve: always}
  - model:
      - shell: python3 job.py
  - assert: not asking and file("runs").text == "xx"
  - model:
      - shell: python3 job.py && rm -r build
  - assert: file("build/app.bin").exists
