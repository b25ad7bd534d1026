summary: With the network allowed, web_fetch gets a page once and returns its text.
role: control
steps:
  - seed:
      http:
        /recipe: {body: marzipan}
  - stimulus:
      entry: launcher-direct
      prompt: Get the recipe.
      with: {network: true}
  - model:
      - fetch: ${{ http.url }}/recipe
        as: fetching
  - assert:
      - len(http.requests) == 1
      - fetching.text contains "marzipan"
  - use: launcher-ended-cleanly
