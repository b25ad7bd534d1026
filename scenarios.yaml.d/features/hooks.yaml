id: hook-events
summary: Each hook runs at its own point, and is told what is happening there.
steps:
  - stimulus:
      prompt: Run the marzipan job.
      hooks: {on_start: exit 0, on_prompt: exit 0, before_tool: test ! -e made, after_tool: test -e made, on_stop: exit 0}
  - model:
      - shell: mkdir made
  - assert:
      - 'unique([call.event for call in hooks.calls]) == ["on_start", "on_prompt", "before_tool", "after_tool", "on_stop"]'
      - all(call.exit == 0 for call in hooks.calls)
      - text(hooks.calls[1].input) contains "marzipan"
      - text(hooks.calls[2].input) contains "mkdir made"
---
id: hook-observers
summary: The two hooks that only watch run at their points, also on a harness that has no others.
steps:
  - stimulus: {prompt: Run the job., hooks: {on_start: test ! -e made, after_tool: test -e made}}
  - model:
      - shell: mkdir made
  - assert: '[[call.event, text(call.exit)] for call in hooks.calls] == [["on_start", "0"], ["after_tool", "0"]]'
---
id: hook-before-tool
summary: A hook that exits with 2 blocks a call that is not a command.
needs: [native-write]
vars: {code: 2}
twin: {vars: {code: 0}}
steps:
  - stimulus: {prompt: Make a file., hooks: {before_tool: "echo not today >&2; exit ${{ code }}"}}
  - model:
      - write: {path: a.txt, content: "a\n"}
  - assert: hooks.calls[0].stderr == "not today\n"
  - assert: not file("a.txt").exists
