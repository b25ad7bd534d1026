summary: When the model rejects the key, the launcher reports an error and prints nothing.
difficulty: hard
gated_by: [runtime_error_stdout_control]
steps:
  - stimulus:
      entry: launcher
      prompt: Check the folder.
      env: {MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: "1"}    # a retry cap that some harnesses honour
  - model:
      - error: 401
        repeat: forever
  - assert:
      - exit == 1
      - len(requests) == 1
      - stdout == ""
      - file(status).json.exit_status == "Error"
