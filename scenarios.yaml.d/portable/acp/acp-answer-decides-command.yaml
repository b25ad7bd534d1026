summary: The editor is shown each command before it runs. An approved one runs, and a rejected one does not.
steps:
  - stimulus: {entry: acp, prompt: Make the folders., mode: ask}
  - model:
      - shell: mkdir wanted
  - assert: asking and not file("wanted").exists
  - send: {approve: once}
  - model:
      - shell: mkdir unwanted
  - assert: file("wanted").exists
  - send: {approve: reject}
  - assert:
      - not file("unwanted").exists
      - approvals[0].text contains "mkdir wanted"
      - approvals[1].text contains "mkdir unwanted"
