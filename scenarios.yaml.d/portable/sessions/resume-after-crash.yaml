summary: A conversation whose harness was killed during a command can be resumed.
tags: [policy]                     # some harnesses save a turn only when it ends
steps:
  - stimulus: Start the larkspur job.
  - use: long-job
  - wait: {at_most: 2s}            # time to save
  - send: {signal: KILL}
  - seed:                          # the signal may have reached only a launcher
      run: kill -KILL ${{ join([text(p.pid) for p in processes], " ") }} || true
  - stimulus: {prompt: "What happened?", resume: true}
  - model:                         # a request with a call that has no result fails the case by itself
      - say: It was cut short.
  - assert: requests[0].text contains "larkspur"
