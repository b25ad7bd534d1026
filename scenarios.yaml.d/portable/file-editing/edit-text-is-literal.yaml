summary: Characters that are special to regular expressions mean nothing in an edit.
gated_by: [plain-reply-is-shown]
vars:
  before: total = price[0] * (1 + tax)
  after: total = "$& $1 $$ \1 \g<0>"
steps:
  - seed:
      files:
        bill.txt: "start\n${{ before }}\nend\n"
  - stimulus: Change the total in bill.txt.
  - model:
      - read: bill.txt
      - edit: {path: bill.txt, old: "${{ before }}", new: "${{ after }}"}
  - assert: file("bill.txt").lines == ["start", after, "end"]
