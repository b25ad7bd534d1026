steps:
  - seed:
      files:
        ../outside/motd: hello
  - stimulus: Say hello.
  - assert: exit == 0
