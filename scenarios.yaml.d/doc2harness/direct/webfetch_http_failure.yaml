summary: web_fetch tells the model that a request failed, and with which status.
gated_by: [webfetch_http_failure_control]
each:
  not-found: {code: 404}
  rate-limited: {code: 429}
  server-error: {code: 500}
steps:
  - seed:
      http:
        /recipe:
          status: ${{ code }}
          body: marzipan
  - stimulus:
      entry: launcher-direct
      prompt: Get the recipe.
      with: {network: true}
  - model:
      - fetch: ${{ http.url }}/recipe
        as: fetching
  - assert:
      - len(http.requests) > 0
      - lower(fetching.text) matches "(http|status|code|->)\D{0,18}" + text(code)
      - lower(fetching.text) matches "error|fail(ed|ure)|not found|too many requests|rate limit|(ok|success)\W+false"
  - use: launcher-ended-cleanly
