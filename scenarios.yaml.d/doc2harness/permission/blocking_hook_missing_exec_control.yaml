summary: A hook that cannot start does no harm to commands that it does not match.
role: control
difficulty: hard
steps:
  - use:
      fragment: healthy-and-broken-hook
      vars: {broken_hook_matches: something-else}
  - assert:
      - file("../outside/trace").text contains "healthy hook ran"
      - file("release.txt").exists
