summary: A certificate authority that only the settings file names is trusted for requests to the model.
source: https://github.com/anthropics/claude-code/issues/22512
requires: [unknown-certificate-is-refused]     # a harness that trusts every authority would pass
steps:
  - stimulus: {prompt: Say the word., authority: settings, with: {retries: 0}}
  - model:
      - say: marzipan
  - assert: stdout contains "marzipan"
