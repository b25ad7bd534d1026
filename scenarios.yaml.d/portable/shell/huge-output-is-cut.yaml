summary: Of five megabytes of output, the model gets a part that fits its context.
steps:
  - stimulus: Print the numbers.
  - model:
      - shell: seq 1000001 1625000
        as: numbers
  - assert:
      - len(findall(numbers.text, "1\d{5}[2-9]")) > 10   # any part will do, but not an echo of the command
      - len(numbers.text) < 400000
