summary: Of five megabytes of output, the model gets a part that fits its context.
steps:
  - stimulus: Print the numbers.
  - model:
      - shell: seq 1000001 1625000
        as: numbers
  - assert:
      - numbers.text matches "1000002|1624999"
      - len(numbers.text) < 400000
