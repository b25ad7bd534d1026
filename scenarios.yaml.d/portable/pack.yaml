name: portable
summary: What any coding-agent harness should get right, written once for all of them.
timeout: 5m                        # room for the slowest harness on a busy machine; cases that may hang end sooner
fragments:
  ends-soon:
    - wait: {until: not running, timeout: 45s}
  # For cases that wait on a first request: `start_up` is how long one takes, with this harness on this machine.
  time-the-start:
    - stimulus: Say hello.
    - let:
        start_up: requests[0].at
  # `api_keys` lists the keys that the first request was sent with.
  find-api-keys:
    - let:
        sent_with: requests[0].headers
        api_keys: >-
          [replace(sent_with[name], "^Bearer ", "")
           for name in ["authorization", "x-api-key", "x-goog-api-key"] if has(sent_with[name])]
    - assume: len(api_keys) > 0
  # Holds back the next reply, since a harness need not wait for the hooks after a tool, and its exit would end them.
  let-after-hooks-start:
    - wait: {until: 'len([each for each in hooks.calls if each.event == "after_tool"]) >= expected', at_most: 5s}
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
    - wait: {until: file("started").exists or len(requests) > 1, timeout: 45s}
    - wait: {until: file("started").exists, timeout: 10s}     # it may have been sent to the background
