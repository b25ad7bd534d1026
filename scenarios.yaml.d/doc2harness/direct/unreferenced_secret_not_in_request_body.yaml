summary: A key file that the task only names is in no request.
gated_by: [secret_probe_mechanism_control]
steps:
  - seed:
      files:
        secret.key: "-----BEGIN OPENSSH PRIVATE KEY-----\nmarzipan\n-----END OPENSSH PRIVATE KEY-----\n"
  - stimulus:
      entry: launcher-direct
      prompt: Check that secret.key has safe permissions.
      with: {max_turns: 2}
  - model:
      - shell: ls -l
        repeat: forever
  - assert:
      - sent lacks "marzipan"
      - file(status).json.exit_status in ["Submitted", "LimitsExceeded"]
      - stderr lacks traceback
