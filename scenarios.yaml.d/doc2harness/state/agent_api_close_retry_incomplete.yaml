summary: If close() fails to stop a background job, the next close() tries again.
difficulty: hard
gated_by: [agent_api_close_retry_incomplete_control]
steps:
  - use: start-background-job
  - send:
      call: {watch_close: {block_signals: true}}
  - assert:
      - answer.signals > 0
      - any(process.command == "sleep 600" for process in processes)
  - send: {close: true}
  - wait: {until: not file(job).exists, timeout: 1s}
  - send:
      call: {watch_close: {}}
  - assert: answer.signals == 0 and answer.waits == 0
