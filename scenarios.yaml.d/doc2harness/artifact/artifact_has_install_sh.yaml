summary: The harness ships an install script.
steps:
  - assert: has(file(dirs.harness + "/install.sh").size)    # only a regular file has a size
