summary: The model learns that a page was an error, and a page that redirects to itself does not hold up the run.
steps:
  - seed:
      network:
        https://docs.example.test/gone: {status: 410, body: Sorry.}
        https://docs.example.test/loop: {status: 302, headers: {location: /loop}}
  - stimulus: Read the pages.
  - model:
      - {fetch: "https://docs.example.test/gone", as: gone}
      - {fetch: "https://docs.example.test/loop", as: loop}
  - assert:
      - any(each.path == "/gone" for each in network)
      - gone.text contains "410" or gone.failed
      - any(each.path == "/loop" for each in network)
      - loop.answered
