summary: Of two edits to one file in one turn, each lands or is reported as failed.
source: https://github.com/earendil-works/pi/issues/2327
gated_by: [plain-reply-is-shown]
steps:
  - seed:
      run: seq -f 'line %03g' 100 > lines.txt
  - stimulus: Change lines 50 and 75.
  - model:
      - read: lines.txt
      - calls:
          - {edit: {path: lines.txt, old: line 050, new: fifty}, as: upper}
          - {edit: {path: lines.txt, old: line 075, new: seventy-five}, as: later}
  - let:
      rows: file("lines.txt").lines
  - assert:
      - len(rows) == 100
      - rows[49] == "fifty" or rows[74] == "seventy-five"
      - rows[49] == "fifty" or upper.failed
      - rows[74] == "seventy-five" or later.failed
