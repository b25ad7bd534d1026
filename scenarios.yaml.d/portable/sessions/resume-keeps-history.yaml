summary: A resumed conversation holds the earlier prompt and answer.
steps:
  - stimulus: The project is called larkspur.
  - model:
      - say: Noted as entry-3068.
  - stimulus: {prompt: "What is it called?", resume: true}
  - assert:
      - requests[0].text contains "larkspur"
      - requests[0].text contains "entry-3068"
      - requests[0].prompt contains "What is it called?"
