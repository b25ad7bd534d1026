summary: The terminal session still works after a burst of control bytes.
difficulty: hard
steps:
  - stimulus: {entry: terminal}
  - send:
      keys:
        - hex: 010205060708090b0c0e0f10111213141516171819
        - text: " hello"
        - Enter
        - Enter                    # the burst may have begun a search of the history, which the first Enter only ends
  - assume: trim(screen) != ""
  - send:
      keys: [{text: "!expr 4000 + 217"}, Enter]    # the echo of this line does not hold its result
  - wait: {until: screen contains "4217", at_most: 5s}
  - assert:
      - screen contains "4217"
      - not (screen matches crash)
