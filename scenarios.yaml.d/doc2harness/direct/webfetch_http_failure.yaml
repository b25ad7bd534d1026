summary: web_fetch tells the model that a request failed, and with which status.
gated_by: [webfetch_http_failure_control]
each:
  not-found: {code: 404}
  rate-limited: {code: 429}
  server-error: {code: 500}
steps:
  - seed:
      network:
        ${{ page }}:
          status: ${{ code }}
          body: marzipan
  - stimulus:
      entry: launcher-direct
      prompt: Get the recipe.
      with: {network: true}
  - model:
      - fetch: ${{ page }}
        as: fetching
  - assert:
      - any(page contains each.host and each.method == "GET" for each in network)
      - lower(fetching.text) matches "(http|status|code|->)\D{0,18}" + text(code)
      - lower(fetching.text) matches "error|fail(ed|ure)|not found|too many requests|rate limit|(ok|success)\W+false"
  - use: launcher-ended-cleanly
