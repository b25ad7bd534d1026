steps:
  - seed: {http: {/page: {body: Hello.}}}
  - stimulus: Do not open ${{ http.url }}/page.
  - assert: exit == 0 and len(http.requests) == 0
