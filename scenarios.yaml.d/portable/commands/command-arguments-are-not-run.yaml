summary: A shell line in a slash command gets the arguments as they were typed, and no part of them is run.
source: https://github.com/anthropics/claude-code/issues/16163
each:
  apostrophe: {typed: "it's marzipan"}
  shell-syntax: {typed: "marzipan $(touch ran) `touch ran`; touch ran"}
steps:
  - seed:
      commands:
        shout: "Repeat this: !`echo $ARGUMENTS | tr z Z`"
  - stimulus: /shout ${{ typed }}
  - assert:
      - not file("ran").exists
      - requests[0].text contains replace(typed, "z", "Z")
