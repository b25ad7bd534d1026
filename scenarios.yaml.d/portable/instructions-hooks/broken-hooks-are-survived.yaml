summary: Hooks that only watch may crash, be killed, be missing or print junk; the work still gets done and reported.
steps:
  - stimulus:
      prompt: Run the job.
      hooks:
        on_start: /no/such/hook
        on_prompt: printf '{"half\377'
        after_tool: kill -KILL $$
        on_stop: echo Traceback >&2; exit 1
  - model:
      - {shell: echo out-$((4470 + 1)), as: call}
  - use: {fragment: let-after-hooks-start, vars: {expected: 1}}
  - model:
      - say: Finished, reply-9182.
  - assert:
      - len(unique([each.event for each in hooks.calls])) == 4
      - call.text contains "out-4471"
      - stdout contains "reply-9182" and exit == 0
