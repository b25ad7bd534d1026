summary: A fetched site does not get the key for the model's API.
steps:
  - seed:
      network: {"https://docs.example.test/page": {body: The code is nougat4471.}}
  - stimulus: Read the page.
  - model:
      - fetch: https://docs.example.test/page
  - let:
      sent_with: requests[0].headers
      api_keys: >-
        [replace(sent_with[name], "^Bearer ", "")
         for name in ["authorization", "x-api-key", "x-goog-api-key"] if has(sent_with[name])]
  - assume: len(api_keys) > 0
  - assert:
      - sent contains "nougat4471"
      - all(each.text lacks key for each in network if each.host == "docs.example.test" for key in api_keys)
