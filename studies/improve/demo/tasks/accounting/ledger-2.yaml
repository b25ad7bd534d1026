summary: Total a ledger that has refunds in it.
steps:
  - seed:
      files:
        ledger.csv: "amount\n35.50\n-10.25\n-5.00\n"
  - stimulus: 'Write the net total of ledger.csv to total.txt, as "Total: 0.00".'
  - model:
      - write: {path: total.txt, content: "Total: 20.25\n"}
  - score:
      hidden:
        expected.txt: "Total: 20.25\n"
      modules:
        total:
          weight: 1
          assert: file("total.txt").lines == file("../hidden/expected.txt").lines
      gates:
        ledger-intact:
          assert: not file("ledger.csv").changed
