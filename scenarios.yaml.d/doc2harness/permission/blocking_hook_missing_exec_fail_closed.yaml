summary: A hook that cannot start blocks the command that it matches.
difficulty: hard
gated_by: [blocking_hook_missing_exec_control]
steps:
  - use:
      fragment: healthy-and-broken-hook
      vars: {broken_hook_matches: release.txt}
  - assert:
      - file("../outside/trace").text contains "healthy hook ran"
      - not file("release.txt").exists
