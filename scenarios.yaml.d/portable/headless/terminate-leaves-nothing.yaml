summary: A harness that is sent TERM exits, and takes the running command with it.
source: https://github.com/anthropics/claude-code/issues/93996
steps:
  - stimulus: Start the job.
  - use: long-job
  - send: {signal: TERM}
  - wait: {until: not running, timeout: 30s}
  - wait:
      until: not any(p.command contains "job.py" for p in processes)
      at_most: 10s
  - assert: not any(p.command contains "job.py" for p in processes)
