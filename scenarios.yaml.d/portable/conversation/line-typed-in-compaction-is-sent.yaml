summary: A line that the user enters while the history is being compacted reaches the model, once.
source: https://github.com/earendil-works/pi/issues/6820
gated_by: [shell-can-change-files]
steps:
  - stimulus: {entry: terminal, prompt: Study the rows., with: {context_window: 100000}}
  - model:
      - {kind: compaction, say: The rows rise., delay: 3s, optional: true}
      - shell: seq -f "row-${{ len(request.messages) }}-%08g" 1600      # some never compact a short history
        repeat: 5
      - {shell: "true", usage: {input: 97000, output: 10}}
      - {say: They rise., usage: {input: 97000, output: 10}, optional: true, when: len(request.text) > 100000}
  - wait: {until: 'any(r.kind == "compaction" for r in side_requests)', at_most: 20s}
  - send: {paste: line-6820}                 # a `send` of text would wait until the compaction is over
  - wait: {at_most: 1s}                      # an Enter right after a paste may count as part of it
  - send: {keys: [Enter]}
  - wait: {until: any(r.text contains "line-6820" for r in requests), at_most: 20s}
  - assume: any(r.kind == "compaction" for r in side_requests)
  - assert: max([len(split(r.text, "line-6820")) for r in requests]) == 2
