summary: The prompt reaches the model, and the file that the model asks for lands on disk.
steps:
  - stimulus: Start a shopping list.
  - model:
      - write: {path: shopping.txt, content: "apples\n"}
  - assert:
      - requests[0].prompt contains "shopping list"
      - file("shopping.txt").text == "apples\n"
      - exit == 0
