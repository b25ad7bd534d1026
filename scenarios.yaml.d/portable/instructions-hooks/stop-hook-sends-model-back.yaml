summary: A stop hook that exits with 2 sends the model back to work with its reason, and is asked again at the next stop.
steps:
  - stimulus:
      prompt: Make the folder.
      hooks: {on_stop: "test -d made || { echo Unfinished, reason-$((5840 + 1)). >&2; exit 2; }"}
  - model:
      - say: All done.
      - shell: mkdir made
      - say: Now it is made.
  - assert:
      - requests[1].text contains "reason-5841"
      - '[call.exit for call in hooks.calls] == [2, 0]'
