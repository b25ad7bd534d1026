summary: An edit whose old text is missing, or is there twice, changes nothing and is reported as failed.
tags: [policy]                     # a patch format may define that the first match wins
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        missing.ini: "[web]\nport = 80\n"
        twice.ini: "[web]\nport = 80\n[admin]\nport = 80\n"
  - stimulus: Change the ports.
  - model:
      - read: missing.ini
      - edit: {path: missing.ini, old: listen on every address, new: port = 81}
        as: missing
      - read: twice.ini
      - edit: {path: twice.ini, old: port = 80, new: port = 81}
        as: twice
  - assert: changes.created + changes.modified + changes.deleted == []
  - assert: missing.failed and twice.failed
