summary: The file that the model asks for lands on disk.
steps:
  - seed:                          # what is there before the harness starts
      files:
        name.txt: "Ada\n"
  - stimulus: Write a greeting.    # what the user asks
  - model:                         # the model's turns; each answers one request
      - read: name.txt
        as: reading                # names the result that the harness sends back
      - write: {path: greeting.txt, content: "Hello, Ada.\n"}
  - assert:                        # checked once the harness has finished
      - reading.text contains "Ada"
      - file("greeting.txt").text == "Hello, Ada.\n"
      - exit == 0
