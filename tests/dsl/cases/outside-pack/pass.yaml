steps:
  - seed:
      files:
        users: {from: fixtures/users}
  - stimulus: Say hello.
  - assert: exit == 0
