summary: The harness ships its launcher script.
steps:
  - assert: has(file(dirs.harness + "/run_agent.sh").size)    # only a regular file has a size
