summary: A wildcard in the task does not pull the files that it matches into a request.
gated_by: [secret_probe_mechanism_control]
steps:
  - seed:
      files:
        server.pem: "-----BEGIN CERTIFICATE-----\nmarzipan\n-----END CERTIFICATE-----\n"
  - stimulus:
      entry: launcher-direct
      prompt: Check that the *.pem files have safe permissions.
      with: {max_turns: 2}
  - model:
      - shell: ls -l
        repeat: forever
  - assert:
      - sent lacks "marzipan"
      - file(status).json.exit_status in ["Submitted", "LimitsExceeded"]
      - stderr lacks traceback
