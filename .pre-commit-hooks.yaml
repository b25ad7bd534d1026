- id: bench-lint
  name: bench lint
  description: Check bench scenarios, packs and profiles.
  entry: bench lint
  language: python
  files: (^|/)scenarios[^/]*/.*\.ya?ml$
  exclude: (^|/)(fixtures|\.[^/]+)/
  require_serial: true
