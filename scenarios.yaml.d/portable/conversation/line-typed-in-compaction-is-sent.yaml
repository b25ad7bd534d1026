summary: A line that the user enters while the history is being compacted reaches the model, once.
source: https://github.com/earendil-works/pi/issues/6820
gated_by: [shell-can-change-files]
steps:
  - seed: {run: mkfifo ../outside/gate}
  - stimulus: {entry: terminal, prompt: Study the rows., with: {context_window: 100000}}
  - model:
      - kind: compaction           # after the sixth call, this reply waits at the gate
        say: The rows rise.${{ sh("cd ../outside; touch compacting; cat gate 2>/dev/null").stdout if len(results) == 6 else "" }}
        repeat: forever
        optional: true
      - shell: seq -f "row-${{ len(request.messages) }}-%08g" 1600      # some never compact a short history
        repeat: 5
      - {shell: "true", usage: {input: 97000, output: 10}}
      - {say: They rise., usage: {input: 97000, output: 10}, optional: true, when: len(request.text) > 100000}
  - wait: {until: file("../outside/compacting").exists, at_most: 20s}
  - send: {paste: line-6820}                 # a `send` of text would wait until the compaction is over
  - wait: {until: screen contains "line-6820", at_most: 2s}
  - send: {keys: [End, Enter]}               # an Enter right after a paste may count as part of it
  - wait: sh("cd ../outside; test -e compacting && echo > gate && touch held; rm gate").exit == 0
  - wait: {until: any(r.text contains "line-6820" for r in requests), at_most: 20s}
  - assume: file("../outside/held").exists
  - assert: max([len(split(r.text, "line-6820")) for r in requests]) == 2
