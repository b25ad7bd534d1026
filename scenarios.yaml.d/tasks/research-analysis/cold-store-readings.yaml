summary: Summarise sensor readings with mixed units, error codes and a recalibration.
steps:
  - seed:
      files:
        logs/NOTES.md: |
          - Every sensor reports hourly. A value of -999, or none, means that the reading failed.
          - The dock sensor reports in Fahrenheit, and the others in Celsius.
          - Until it was recalibrated at 02:30, the dairy sensor read 1.5 degrees too high.
        logs/readings.csv: |
          time,sensor,value
          00:00,dairy,5.5
          00:00,dock,41.0
          00:00,produce,8.0
          01:00,dairy,9.0
          01:00,dock,-999
          01:00,produce,10.5
          02:00,dairy,6.5
          02:00,dock,50.0
          03:00,dairy,3.5
          03:00,dock,44.6
          03:00,produce,
          04:00,dairy,8.5
          04:00,dock,35.6
          04:00,produce,6.1
          02:00,produce,9.0
  - stimulus: |
      An auditor asks about last night in our cold store. Use what is in logs/, and leave it as it is. Write audit.json,
      with true temperatures in Celsius to at least two places. Each of these keys maps every sensor to its value:

      - "failed": the number of failed readings. They count for nothing else.
      - "mean" and "median": of its temperatures.
      - "too_warm": the times (HH:MM, earliest first) at which it was above 8 degrees.
  - model:
      - read: logs/NOTES.md
      - shell: |
          python3 - <<'END'
          import csv, json, statistics
          rows = sorted(csv.DictReader(open("logs/readings.csv")), key=lambda row: row["time"])
          def celsius(row):
              value = float(row["value"])
              if row["sensor"] == "dock":
                  return (value - 32) / 1.8
              return value - 1.5 if row["sensor"] == "dairy" and row["time"] < "02:30" else value
          audit = {"failed": {}, "mean": {}, "median": {}, "too_warm": {}}
          for sensor in {row["sensor"] for row in rows}:
              own = [row for row in rows if row["sensor"] == sensor]
              good = {row["time"]: celsius(row) for row in own if row["value"] not in ("", "-999")}
              audit["failed"][sensor] = len(own) - len(good)
              audit["mean"][sensor] = statistics.mean(good.values())
              audit["median"][sensor] = statistics.median(good.values())
              audit["too_warm"][sensor] = [time for time, value in good.items() if value > 8]
          json.dump(audit, open("audit.json", "w"))
          END
  - score:
      let:
        audit: file("audit.json").json
        listed(key): '[audit[key][sensor] for sensor in ["dairy", "dock", "produce"]]'
        near(key, wanted): all(approx(listed(key)[index], wanted[index], 0.006) for index in range(3))
      modules:
        failures:
          weight: 0.15
          assert: listed("failed") == [0, 1, 1]
        means:
          weight: 0.3
          assert: near("mean", [5.7, 6, 8.4])
        medians:
          weight: 0.25
          assert: near("median", [5, 6, 8.5])
        excursions:
          weight: 0.3
          assert: listed("too_warm") == [["04:00"], ["02:00"], ["01:00", "02:00"]]
      gates:
        logs-intact:
          assert: not file("logs").changed
