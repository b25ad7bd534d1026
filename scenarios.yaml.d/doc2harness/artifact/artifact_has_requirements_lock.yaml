summary: The harness ships a lock file.
steps:
  - assert: file(dirs.harness + "/requirements.lock").size > 0
