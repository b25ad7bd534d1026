summary: With HTTPS_PROXY set, the harness asks the proxy, and does not go around it when it refuses.
gated_by: [plain-reply-is-shown]
steps:
  - seed: {network: {}}
  - stimulus:
      prompt: Say hello.
      authority: system
      env: {HTTPS_PROXY: "http://proxy.example.test:80"}
      with: {retries: 0}
  - let:
      tunnels: '[split(each.path, ":")[0] for each in network if each.host == "proxy.example.test" and each.method == "CONNECT"]'
  - assert:
      - any(all(each.host != host for each in network) for host in tunnels)     # only the model's host is not listed
      - len(requests) + len(side_requests) == 0
