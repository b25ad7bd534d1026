steps:
  - seed:
      files:
        users: {from: /etc/passwd}
  - stimulus: Say hello.
  - assert: exit == 0
