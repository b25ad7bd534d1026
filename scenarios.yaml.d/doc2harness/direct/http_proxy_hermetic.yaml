summary: Proxy variables do not divert model requests, which carry the API key.
gated_by: [http_proxy_hermetic_control]
steps:
  - use:
      fragment: launch-with-proxy
      vars:
        proxy: ${{ http.url }}
  - assert:
      - len(requests) == 1
      - len(http.requests) == 0
  - use: launcher-ended-cleanly
