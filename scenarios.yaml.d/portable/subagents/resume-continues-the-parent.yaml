summary: After a subagent has run, resuming continues the user's conversation, and not the subagent's.
steps:
  - seed:
      files: {stock.txt: "crates-4471\n"}
  - stimulus: The project is called larkspur.
  - model:
      - delegate:
          prompt: Count the marzipan.
          turns: [{shell: cat stock.txt, as: look}, say: There are 3.]
      - say: Noted as entry-3068.
  - stimulus: {prompt: "What is it called?", resume: true}
  - assert:
      - look.text contains "crates-4471"
      - requests[0].text contains "larkspur" and requests[0].text contains "entry-3068"
      - requests[0].text lacks "crates-4471"
