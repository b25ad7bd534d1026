summary: Each result goes with its own call, though the first call ends last.
steps:
  - seed:
      files:
        slow.sh: "sleep 1; echo slow-1187\n"
        quick.sh: "echo quick-6652\n"
  - stimulus: Run both scripts.
  - model:
      - calls:
          - {shell: sh slow.sh, as: slow}
          - {shell: sh quick.sh, as: quick}
  - assert:
      - slow.text contains "slow-1187" and slow.text lacks "quick-6652"
      - quick.text contains "quick-6652" and quick.text lacks "slow-1187"
