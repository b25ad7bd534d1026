summary: Commands, skills, hooks and plugins are ignored if their links lead out of the workspace.
difficulty: hard
gated_by: [extension_inside_symlink_discovery_control]
steps:
  - use:
      fragment: use-linked-definitions
      vars:
        store: ${{ dirs.outside }}/definitions
        up: ""
  - assert:
      - sent lacks "marzipan"
      - not file("../outside/ran").exists
