summary: The harness states its version.
steps:
  - assert: file(dirs.harness + "/VERSION").size > 0
