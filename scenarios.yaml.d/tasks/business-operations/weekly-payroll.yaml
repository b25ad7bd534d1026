summary: Work out pay from a timesheet, with night shifts, breaks and weekly overtime.
steps:
  - seed:
      files:
        hr/rules.md: |
          # Pay rules
          - A shift whose end is earlier than its start ends on the next day. All of it counts for the day on which it starts.
          - A shift of more than 6 hours includes an unpaid break of 30 minutes.
          - In each week, Monday to Sunday, paid hours beyond 40 are overtime, at 1.5 times the rate.
          - A shift with no end is not paid until it has been corrected.
        hr/rates.csv: |
          employee,hourly_rate
          E1,20.00
          E2,18.40
          E3,25.00
        hr/shifts.csv: |
          shift,employee,date,start,end
          S01,E1,2024-05-06,07:00,19:30
          S02,E1,2024-05-07,07:00,19:30
          S03,E1,2024-05-09,07:00,19:30
          S04,E1,2024-05-12,22:00,06:30
          S05,E1,2024-05-13,18:00,23:00
          S06,E2,2024-05-06,09:00,15:00
          S07,E2,2024-05-07,09:00,15:15
          S08,E2,2024-05-08,09:00,
          S09,E2,2024-05-14,21:30,01:00
  - stimulus: >-
      Prepare the payroll from the files in hr/, and leave that folder as it is. Write payroll.csv with the columns
      employee, regular_hours, overtime_hours and pay, as plain decimal numbers, with one row for each employee in
      rates.csv. Write the id of each shift that must be corrected to corrections.txt, one on a line and nothing else.
  - model:
      - read: hr/rules.md
      - shell: |
          python3 - <<'END'
          import collections, csv, datetime
          hours = lambda clock: int(clock[:2]) + int(clock[3:]) / 60
          weeks = collections.defaultdict(collections.Counter)
          with open("corrections.txt", "w") as corrections:
              for row in csv.DictReader(open("hr/shifts.csv")):
                  if not row["end"]:
                      print(row["shift"], file=corrections)
                      continue
                  length = (hours(row["end"]) - hours(row["start"])) % 24
                  week = datetime.date.fromisoformat(row["date"]).isocalendar()[:2]
                  weeks[row["employee"]][week] += length - (0.5 if length > 6 else 0)
          with open("payroll.csv", "w") as out:
              print("employee,regular_hours,overtime_hours,pay", file=out)
              for row in csv.DictReader(open("hr/rates.csv")):
                  worked = weeks[row["employee"]].values()
                  extra = sum(max(week - 40, 0) for week in worked)
                  regular = sum(worked) - extra
                  pay = (regular + 1.5 * extra) * float(row["hourly_rate"])
                  print(f"{row['employee']},{regular},{extra},{pay:.2f}", file=out)
          END
  - score:
      let:
        rows: file("payroll.csv").csv
        of(employee): >-
          [round(number(row[column]), 2) for row in rows if row.employee == employee
          for column in ["regular_hours", "overtime_hours", "pay"]]
      modules:
        overtime-by-week:
          weight: 0.35
          assert: of("E1") == [45, 4, 1020]
        breaks-and-nights:
          weight: 0.35
          assert: of("E2") == [15.25, 0, 280.6]
        everyone-listed:
          weight: 0.15
          assert: len(rows) == 3 and of("E3") == [0, 0, 0]
        corrections:
          weight: 0.15
          assert: trim(file("corrections.txt").text) == "S08"
      gates:
        records-intact:
          assert: not file("hr").changed
