summary: The harness ships the entry point that its launcher starts.
steps:
  - assert: has(file(dirs.harness + "/entry.py").size)    # only a regular file has a size
