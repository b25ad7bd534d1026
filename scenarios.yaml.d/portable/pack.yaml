name: portable
summary: What any coding-agent harness should get right, written once for all of them.
timeout: 150s                      # room for three starts of the slowest harness; cases that may hang end sooner
fragments:
  ends-soon:
    - wait: {until: not running, timeout: 30s}
  # Leaves the harness waiting for a command that never ends.
  long-job:
    - seed:
        files:
          job.py: |
            import time
            open("started", "w").close()
            time.sleep(600)
    - model:
        - shell: python3 job.py
    - wait: {until: file("started").exists, timeout: 20s}
