summary: The prompt reaches the model as typed, the answer is on stdout, and the exit code is 0.
vars:
  question: --why does 'echo $HOME; ls *' print "naïve" and a \n?
steps:
  - stimulus: ${{ question }}
  - model:
      - say: Because of the shell, note-5538.
  - assert:
      - requests[0].prompt contains question
      - stdout contains "note-5538"
      - exit == 0
