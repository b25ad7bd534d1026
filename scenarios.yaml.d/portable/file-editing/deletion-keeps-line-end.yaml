summary: An edit that deletes the end of a line does not join the next line to it.
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        settings.py: "debug = False  # for now\nport = 80\n"
  - stimulus: Remove the comment.
  - model:
      - read: settings.py
      - edit: {path: settings.py, old: "  # for now", new: ""}  # bench: ignore[partial-line-edit]
  - assert: file("settings.py").text == "debug = False\nport = 80\n"
