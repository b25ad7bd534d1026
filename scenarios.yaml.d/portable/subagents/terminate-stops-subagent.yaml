summary: A harness that is sent TERM exits, and takes its subagent's running command with it.
steps:
  - seed:
      files:
        job.py: |
          import time
          open("started", "w").close()
          time.sleep(600)
  - stimulus: Hand the job on.
  - model:
      - delegate:
          prompt: Run the long job.
          turns: [{shell: python3 job.py, as: job}]
  - wait: {until: file("started").exists or job.answered, timeout: 45s}
  - wait: {until: file("started").exists, timeout: 5s}      # it may have been sent to the background
  - send: {signal: TERM}
  - wait: {until: not running, timeout: 30s}
  - wait:
      until: not any(p.command contains "job.py" for p in processes)
      at_most: 10s
  - assert: not any(p.command contains "job.py" for p in processes)
