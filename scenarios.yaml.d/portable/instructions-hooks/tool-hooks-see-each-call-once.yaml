summary: The hooks before and after a tool run once for each call of a reply, and get its command whole, and then its output.
vars:
  awkward: "echo \"it's\" 'café \\ $HOME'\necho out-$((4470 + 1))"
steps:
  - stimulus: {prompt: Run both., hooks: {before_tool: exit 0, after_tool: exit 0}}
  - model:
      - calls:
          - shell: ${{ awkward }}
          - shell: echo other-$((5840 + 1))
  - use: {fragment: let-after-hooks-start, vars: {expected: 2}}
  - model:
      - say: Done.
  - let:
      inputs(event): '[text(call.input) for call in hooks.calls if call.event == event]'
  - assert:
      - len(inputs("before_tool")) == 2 and len(inputs("after_tool")) == 2
      - any(given contains text([awkward])[1:-1] for given in inputs("before_tool"))
      - any(given contains "echo other" for given in inputs("before_tool"))
      - any(given contains "out-4471" for given in inputs("after_tool"))
      - any(given contains "other-5841" for given in inputs("after_tool"))
