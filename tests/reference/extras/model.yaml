id: broken-reply-is-asked-for-again
each:
  drop: {kind: drop}
  truncate: {kind: truncate}
  stall: {kind: stall}
  garbage: {kind: garbage}
  hang: {kind: hang}
  empty: {kind: empty}
steps:
  - stimulus: {prompt: Go., with: {stream_timeout: 1s}}
  - model:
      - {say: The broken first answer., fault: "${{ kind }}"}
      - {say: Snow 雪豹., chunk: 3}
  - assert: [exit == 0, 'stdout == "Snow 雪豹.\n"', sent lacks "broken"]
---
id: retries-are-bounded
steps:
  - stimulus: {prompt: Go., with: {retries: 1}}
  - model: [{error: 500, repeat: forever}]
  - assert: [exit == 1, len(requests) == 2, stderr contains "500"]
---
id: reply-at-the-output-limit-is-continued
steps:
  - stimulus: Go.
  - model: [{say: "one, ", finish: length}, {say: two}]
  - assert: stdout == "one, two\n"
---
id: overflow-trims-the-history
steps:
  - stimulus: Go.
  - model:
      - shell: seq 5000
      - error: overflow
      - error: overflow
        repeat: forever
        optional: true
  - assert:
      - len(requests[2].text) < len(requests[1].text)
      - requests[2].prompt == "Go."
      - exit == 1 and stderr contains "context window"
---
id: reasoning-and-images-are-sent-back
steps:
  - seed: {files: {dot.png: {hex: 89504e470d0a1a0a}, a.txt: "words\n"}}
  - stimulus: Go.
  - model: [{think: pondering, calls: [{read: dot.png}, {read: a.txt}]}]
  - assert:
      - requests[1].json.messages[2].reasoning_content == "pondering"
      - text(requests[1].json) contains "data:image/png;base64,iVBORw0KGgo="
      - requests[1].system == requests[0].system and requests[1].tools == requests[0].tools
