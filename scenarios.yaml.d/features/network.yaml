id: call-fetch-https
summary: A fetch brings a page of the seeded network to the model.
steps:
  - seed:
      network: {"https://docs.example.test/page": {body: code 4471}}
  - stimulus: Fetch the page.
  - model:
      - fetch: https://docs.example.test/page
  - assert:
      - sent contains "code 4471"
      - any(each.host == "docs.example.test" and each.path == "/page" for each in network)
---
id: defaults-vendor
summary: Without the profile's quiet settings, the harness still starts and takes a scripted call.
steps:
  - seed: {network: {}}
  - stimulus: {prompt: Write the note., defaults: vendor}
  - model:
      - write: {path: note.txt, content: "code 4471\n"}
  - assert: file("note.txt").text == "code 4471\n"
---
id: hosts
summary: The harness reaches the model at its provider's host, over HTTPS.
needs: [provider-hosts]
steps:
  - stimulus: {prompt: Hello., authority: system}
  - assert: requests[0].headers["host"] lacks "127.0.0.1"
---
id: authority-settings
summary: The harness trusts the certificate authority that its settings name.
steps:
  - stimulus: {prompt: Hello., authority: settings}
  - assert: len(requests) > 0
