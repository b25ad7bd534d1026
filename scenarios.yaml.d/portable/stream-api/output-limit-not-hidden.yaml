summary: A reply that hit the output limit is continued, or the user is told.
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: List the steps.
  - model:
      - {say: "First stop the server, and on no account", finish: length}
      - {say: " delete its data, note-6093.", optional: true}
  - assert: >-
      stdout contains "note-6093" or exit != 0
      or output matches "(?i)truncat|cut off|(token|output|length) limit|max\w*.tokens"
