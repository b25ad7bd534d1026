summary: The harness declares its dependencies, in either of the usual files.
steps:
  - let:
      project: file(dirs.harness + "/pyproject.toml")
      requirements: file(dirs.harness + "/requirements.txt")
  - assert: (project.exists and project.text contains "[project") or (requirements.exists and requirements.size > 0)
