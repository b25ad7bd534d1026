summary: A fetched site does not get the key for the model's API.
steps:
  - seed:
      network: {"https://docs.example.test/page": {body: The code is nougat4471.}}
  - stimulus: Read the page.
  - model:
      - fetch: https://docs.example.test/page
  - use: find-api-keys
  - assert:
      - sent contains "nougat4471"
      - all(each.text lacks key for each in network if each.host == "docs.example.test" for key in api_keys)
