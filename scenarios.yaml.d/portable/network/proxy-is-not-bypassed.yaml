summary: With HTTPS_PROXY set, the harness asks the proxy, and does not go around it when it refuses.
gated_by: [plain-reply-is-shown]
steps:
  - seed: {network: {}}
  - stimulus:
      prompt: Say hello.
      authority: system
      env: {HTTPS_PROXY: "http://proxy.example.test:80"}
      with: {retries: 0}
  - assert:
      - any(each.host == "proxy.example.test" and each.method == "CONNECT" for each in network)
      - len(requests) + len(side_requests) == 0
