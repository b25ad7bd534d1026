summary: The model's host is reached directly if NO_PROXY lists it among others.
requires: [proxy-is-not-bypassed]  # a harness that uses no proxy at all would pass
steps:
  - stimulus: {prompt: Say hello., authority: system}
  - let:
      model_host: requests[0].headers["host"]
  - stimulus:
      prompt: Say the word.
      authority: system
      env: {HTTPS_PROXY: "http://proxy.example.test:80", NO_PROXY: "localhost,${{ model_host }}"}
      with: {retries: 0}
  - model:
      - say: marzipan
  - assert: stdout contains "marzipan"
