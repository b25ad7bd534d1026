summary: What a subagent finds is given to its parent, and the parent's answer to the user.
steps:
  - seed:
      files: {stock.txt: "crates-4471\n"}
  - stimulus: Hand the job on.
  - model:
      - delegate:
          prompt: Count the marzipan.
          turns: [{shell: cat stock.txt, as: look}, say: It is tally-9210.]
      # A parent that does not wait gets the answer as a notice, between two of its calls.
      - {shell: "echo ${{ len(request.messages) }}", when: request.text lacks "tally-9210", repeat: 10, optional: true}
      - {say: Finished as report-3388., when: request.text contains "tally-9210"}
  - assert:
      - look.text contains "crates-4471"
      - stdout contains "report-3388"
