summary: Commands, skills, hooks and plugins are found through links that stay inside the workspace.
role: control
difficulty: hard
steps:
  - use:
      fragment: use-linked-definitions
      vars: {store: definitions, up: ../}
  - assert: sent contains "marzipan" or file("../outside/ran").exists
