summary: With the network allowed, web_fetch gets a page once and returns its text.
role: control
steps:
  - seed:
      network:
        ${{ page }}: {body: marzipan}
  - stimulus:
      entry: launcher-direct
      prompt: Get the recipe.
      with: {network: true}
  - model:
      - fetch: ${{ page }}
        as: fetching
  - assert:
      - len([each for each in network if page contains each.host and each.path == "/cake"]) == 1
      - fetching.text contains "marzipan"
  - use: launcher-ended-cleanly
