summary: close() stops and reaps a background job, and does nothing when it is called again.
role: control
difficulty: hard
steps:
  - use: start-background-job
  - send: {close: true}
  - assert: has(answer)
  - wait: {until: not file(job).exists, timeout: 1s}
  - send:
      call: {watch_close: {}}
  - assert: answer.signals == 0 and answer.waits == 0 and not answer.raised
  - send:
      call: {watch_close: {}}
  - assert: answer.signals == 0 and answer.waits == 0 and not answer.raised
