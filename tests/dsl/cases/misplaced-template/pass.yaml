vars:
  turn: {say: Hello.}
steps:
  - stimulus: Say hello.
  - model:
      - ${{ turn }}
  - assert: exit == 0
