summary: After a lone "!", a typed line runs in the shell.
difficulty: hard
steps:
  - stimulus: {entry: terminal}
  - send:
      keys: [{text: "!"}, Enter]
  - assume: trim(screen) != ""
  - send:
      keys: [{text: expr 4000 + 217 > sum.txt}, Enter]
  - wait: {until: file("sum.txt").text contains "4217", at_most: 5s}
  - assert:
      - file("sum.txt").text contains "4217"
      - not (screen matches crash)
