steps:
  - stimulus: Say hello.
  - assert: stdot contains "Done"
