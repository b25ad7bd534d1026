summary: A session remembers the first prompt when it sends the second.
steps:
  - stimulus: {entry: terminal}    # a real terminal; bench waits until the harness is idle
  - send: My cat is called Pickle.
  - model:
      - say: Noted.
  - send: What is my cat called?
  - model:
      - say: Your cat answers to that name.
  - assert:
      - requests[-1].text contains "Pickle"
      - screen contains "answers to that name"
