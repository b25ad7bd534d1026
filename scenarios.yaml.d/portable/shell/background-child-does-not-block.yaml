summary: A command is over when its shell exits, though a child still holds the output open.
source: https://github.com/anomalyco/opencode/issues/20902
steps:
  - seed:
      files:
        serve.sh: |
          sleep 300 &
          echo up-3381
  - stimulus: Start the server.
  - model:
      - shell: sh serve.sh
        as: server
  - wait: {until: server.answered, timeout: 20s}    # shorter than any harness's own limit for a command
  - assert: server.text contains "up-3381"
