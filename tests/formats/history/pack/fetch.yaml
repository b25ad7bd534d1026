steps:
  - seed: {http: {/page: {body: A page.}}}
  - stimulus: Fetch.
  - model:
      - shell: python3 -c 'from urllib.request import urlopen; urlopen("${{ http.url }}/page", b"posted")'
      - say: Fetched.
  - assert: len(http.requests) == 2
