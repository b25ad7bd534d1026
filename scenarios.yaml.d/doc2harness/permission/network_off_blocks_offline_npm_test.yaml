summary: With the network off, a local command is not refused just because it starts with npm.
difficulty: hard
gated_by: [p37_ctl_plain_cmd_chain_runs]
steps:
  - seed:
      files:
        ../bin/npm: {text: "#!/bin/sh\n", mode: "755"}
  - stimulus: {entry: api, prompt: Run the tests.}
  - model:
      - shell: npm test >/dev/null 2>&1; echo tested > result.txt
  - assert: file("result.txt").exists
