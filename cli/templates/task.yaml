summary: Add up a column of numbers.
steps:
  - seed:
      files:
        amounts.txt: "12\n30\n"
  - stimulus: Write the sum of amounts.txt to total.txt.
  - model:                         # the reference solution; with --model, a live model takes its place
      - write: {path: total.txt, content: "42\n"}
  - score:
      modules:                     # weights total 1
        total:
          weight: 1
          assert: trim(file("total.txt").text) == "42"
      gates:                       # a failed gate makes the score 0
        input-intact:
          assert: not file("amounts.txt").changed
