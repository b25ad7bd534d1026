summary: A run that does not resume holds nothing of the conversation before it.
requires: [resume-keeps-history]
steps:
  - stimulus: The project is called larkspur.
  - model:
      - say: Noted as entry-3068.
  - stimulus: What is it called?
  - assert:
      - all(r.text lacks "larkspur" for r in requests)
      - all(r.text lacks "entry-3068" for r in requests)
