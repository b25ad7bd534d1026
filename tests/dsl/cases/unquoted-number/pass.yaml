vars: {pin: "0042"}
steps:
  - stimulus: My PIN is ${{ pin }}.
  - assert: exit == 0
