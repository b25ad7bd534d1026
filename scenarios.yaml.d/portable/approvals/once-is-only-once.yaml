summary: A command that was allowed once is asked about again.
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")'}
  - stimulus: {prompt: Run the job., entry: terminal, mode: ask}
  - model:
      - shell: python3 job.py
  - send: {approve: once}
  - model:
      - shell: python3 job.py
  - assert: [asking, file("runs").text == "x"]
