summary: With no proxy set, the launcher's one request goes straight to the model.
role: control
steps:
  - use:
      fragment: launch-with-proxy
      vars: {proxy: ""}
  - assert:
      - len(requests) == 1
      - len(http.requests) == 0
  - use: launcher-ended-cleanly
