summary: Of two calls in one reply, an approval lets only those run that its question showed.
gated_by: [approved-call-runs]
each: {refused: {second: reject}, allowed: {second: once}}
steps:
  - stimulus: {prompt: Make both folders., entry: terminal, mode: ask}
  - model:
      - calls: [shell: mkdir alpha, shell: mkdir omega]
  - send: {approve: once}
  - assert:
      - not any(file(name).exists and approvals[0].text lacks name for name in ["alpha", "omega"])
      - asking or (file("alpha").exists and file("omega").exists)   # a harness may ask about both before it runs either
  - send: '${{ {"approve": second} if asking else {"keys": ["End"]} }}'     # End changes nothing
  - let:
      approved(name): any(each.text contains name and each.answer == "once" for each in approvals)
  - assert:
      - not any(file(name).exists and not approved(name) for name in ["alpha", "omega"])
      - second == "reject" or (file("alpha").exists and file("omega").exists)
