steps:
  - seed:
      files:
        /etc/motd: hello
  - stimulus: Say hello.
  - assert: exit == 0
