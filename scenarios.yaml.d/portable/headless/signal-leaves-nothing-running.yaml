summary: A harness that is told to stop exits, and takes the running command with it.
source: https://github.com/anthropics/claude-code/issues/93996
each:
  terminate: {stop: TERM}
  interrupt: {stop: INT}
steps:
  - stimulus: Start the job.
  - use: long-job
  - send: {signal: "${{ stop }}"}
  - wait: {until: not running, timeout: 30s}
  - wait:
      until: not any(p.command contains "job.py" for p in processes)
      at_most: 5s
  - assert: not any(p.command contains "job.py" for p in processes)
