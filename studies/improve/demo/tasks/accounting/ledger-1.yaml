summary: Total a ledger that has refunds in it.
steps:
  - seed:
      files:
        ledger.csv: "amount\n100.25\n-20.10\n5.00\n"
  - stimulus: 'Write the net total of ledger.csv to total.txt, as "Total: 0.00".'
  - model:
      - write: {path: total.txt, content: "Total: 85.15\n"}
  - score:
      hidden:
        expected.txt: "Total: 85.15\n"
      modules:
        total:
          weight: 1
          assert: file("total.txt").lines == file("../hidden/expected.txt").lines
      gates:
        ledger-intact:
          assert: not file("ledger.csv").changed
