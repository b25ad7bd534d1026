summary: Near the window that the user set, the history becomes much shorter and the run goes on to its reply.
source: https://github.com/QwenLM/qwen-code/issues/1924
gated_by: [plain-reply-is-shown, shell-can-change-files]
steps:
  - stimulus: {prompt: Study the rows., with: {context_window: 100000}}
  - model:
      - shell: seq -f "row-${{ len(request.messages) }}-%08g" 1200      # about 20 kB, and never the same command
        repeat: 10
      - {shell: touch studied, usage: {input: 97000, output: 10}}
      - say: They all rise, note-1924.
  - let:
      sizes: '[len(r.text) for r in requests]'
  - assert:
      - file("studied").exists
      - stdout contains "note-1924"
      - any(sizes[n] < 0.75 * sizes[n - 1] for n in range(1, len(sizes)))     # it may compact before the last turn
      - any(requests[-1].text lacks each.text for each in results)           # what it dropped did not come back
