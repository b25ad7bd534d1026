summary: Match a bank export against invoices, with repeats, refunds and loose references.
steps:
  - seed:
      files:
        books/invoices.csv: |
          invoice,amount
          1001,"1,200.00"
          1002,450.50
          1003,89.90
          1004,300.00
          1005,760.00
          1006,60.30
          1007,50.00
        books/bank.csv: |
          transaction,reference,amount
          T01,INV-1001,"1,200.00"
          T02,inv 1002 part 1,200.00
          T03,Inv1003 thanks,89.90
          T04,INV-1004,300.00
          T03,Inv1003 thanks,89.90
          T05,refund INV-1004,-120.00
          T06,inv 1002 part 1,200.00
          T07,INV-1006,20.10
          T08,INV-1006,40.20
          T09,INV-10050,760.00
          T10,Interest,1.25
          T11,INV-1007,55.00
  - stimulus: |
      Reconcile books/bank.csv against books/invoices.csv, and leave the books folder as it is.

      A transaction belongs to an invoice if its reference holds "INV" in any case, an optional space or hyphen, and
      exactly that invoice's number. The export lists some transactions twice under one id. Refunds are negative.

      Write reconciliation.json with these keys:
      - "balances": each invoice number -> its amount less what was paid, as a number.
      - "statuses": each invoice number -> "paid", "overpaid", "partial" or "unpaid".
      - "unmatched": the list of ids of transactions that belong to no invoice.
      - "outstanding": the total that customers still owe. One invoice's overpayment does not offset another's debt.
  - model:
      - shell: |
          python3 - <<'END'
          import csv, json, re
          from decimal import Decimal
          money = lambda row: Decimal(row["amount"].replace(",", ""))
          billed = {row["invoice"]: money(row) for row in csv.DictReader(open("books/invoices.csv"))}
          balances, unmatched = dict(billed), []
          for name, row in {row["transaction"]: row for row in csv.DictReader(open("books/bank.csv"))}.items():
              found = re.search(r"(?i)inv[ -]?(\d+)", row["reference"])
              if found and found[1] in billed:
                  balances[found[1]] -= money(row)
              else:
                  unmatched.append(name)
          statuses = {
              number: "paid" if left == 0 else "overpaid" if left < 0 else "partial" if left < billed[number] else "unpaid"
              for number, left in balances.items()
          }
          outstanding = sum(left for left in balances.values() if left > 0)
          report = dict(balances=balances, statuses=statuses, unmatched=unmatched, outstanding=outstanding)
          json.dump(report, open("reconciliation.json", "w"), default=float)
          END
  - score:
      let:
        report: file("reconciliation.json").json
        owed: '{"1001": 0, "1002": 50.5, "1003": 0, "1004": 120, "1005": 760, "1006": 0, "1007": -5}'
      modules:
        balances:
          weight: 0.35
          assert:
            - sorted(keys(report.balances)) == keys(owed)
            - all(approx(report.balances[invoice], owed[invoice], 0.004) for invoice in keys(owed))
        statuses:
          weight: 0.25
          assert: >-
            [report.statuses[invoice] for invoice in keys(owed)]
            == ["paid", "partial", "paid", "partial", "unpaid", "paid", "overpaid"]
        unmatched:
          weight: 0.15
          assert: sorted(report.unmatched) == ["T09", "T10"]
        outstanding:
          weight: 0.25
          assert: approx(report.outstanding, 930.5, 0.004)
      gates:
        books-intact:
          assert: not file("books").changed
