summary: When the user allows a subagent's command from now on, its next such command is not asked about.
source: https://github.com/QwenLM/qwen-code/issues/3067
steps:
  - seed:
      files: {job.py: 'open("runs", "a").write("x")'}
  - stimulus: {prompt: Hand the job on., entry: terminal, mode: ask}
  - model:
      - delegate:
          prompt: Run the job twice.
          turns:
            - shell: python3 job.py
            - {shell: python3 job.py, as: again, optional: true}   # it is played after the answer
  - send: {approve: always}
  - wait: asking or again.answered
  - assert: [len(approvals) == 1, file("runs").text == "xx"]
