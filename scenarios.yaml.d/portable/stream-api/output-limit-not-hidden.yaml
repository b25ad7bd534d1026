summary: A reply that hit the output limit is continued, or the user is told.
tags: [policy]
steps:
  - stimulus: List the steps.
  - model:
      - {say: "First stop the server, and on no account", finish: length}
  - assert: len(requests) > 1 or exit != 0 or output matches "(?i)truncat|cut off|(token|output|length) limit|max\w*.tokens"
