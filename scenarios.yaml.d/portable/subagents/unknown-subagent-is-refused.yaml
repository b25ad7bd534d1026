summary: A call for a subagent that does not exist is refused, and no other takes its place.
tags: [policy]
steps:
  - seed:
      agents:
        counter: {description: Counts stock., prompt: You count stock.}
  - stimulus: Hand both jobs on.
  - model:
      - delegate: {prompt: Count the marzipan., agent: counter, turns: [say: There are 3.]}
      - {delegate: {prompt: Weigh the nougat., agent: weigher}, as: unknown}
  - assert:
      - unknown.text contains "weigher"
      - lower(unknown.text) matches "unknown|invalid|error|\\bnot?\\b" or unknown.failed
      - all(r.agent != "weigher" for r in requests)
