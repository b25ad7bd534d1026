summary: Reconstruct an outage from logs in different time zones, one of them rotated and compressed.
steps:
  - seed:
      files:
        logs/eu.log.1: |
          2024-06-03T11:40:00+02:00 GET /search?q=500 200
          2024-06-03T11:58:10+02:00 POST /checkout?cart=17 502
          2024-06-03T12:01:00+02:00 GET /health 503
        logs/eu.log: |
          2024-06-03T12:04:30+02:00 POST /checkout?cart=21 500
          2024-06-03T12:06:00+02:00 GET /missing 404
          2024-06-03T12:09:00+02:00 GET /search?q=tea 200
          2024-06-03T12:11:00+02:00 GET /cart 504
        logs/us.log: |
          2024-06-03T05:30:00-04:00 GET /health 500
          2024-06-03T06:02:00-04:00 GET /cart 500
          2024-06-03T06:14:40-04:00 POST /checkout?cart=30 503
          2024-06-03T06:20:00-04:00 POST /checkout?cart=30 200
        logs/deploys.csv: |
          release,finished_utc
          r81,2024-06-03 05:55:00
          r82,2024-06-03 09:56:00
          r83,2024-06-03 10:03:00
          r84,2024-06-03 10:15:00
      run: gzip -n logs/eu.log.1
  - stimulus: |
      We had an outage on 3 June. Go through everything in logs/, and leave it as it is. A failure is a request with a
      status from 500 to 599; requests for /health count for nothing. Write outage.json with:

      - "first" and "last": the times of the first and the last failure, in UTC, as YYYY-MM-DDTHH:MM:SSZ
      - "failures": each path that failed, without its query -> how often
      - "error_rate": the failures as a fraction of the requests from the first to the last, both included, to at least three places
      - "suspect": the last release that finished before the first failure
  - model:
      - shell: |
          python3 - <<'END'
          import collections, csv, glob, gzip, json
          from datetime import datetime, timezone
          seen = []
          for name in glob.glob("logs/*.log*"):
              for line in (gzip.open if name.endswith(".gz") else open)(name, "rt"):
                  time, _, target, status = line.split()
                  utc = datetime.fromisoformat(time).astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
                  if target != "/health":
                      seen.append((utc, target.partition("?")[0], status.startswith("5")))
          failed = sorted(entry for entry in seen if entry[2])
          first, last = failed[0][0], failed[-1][0]
          during = [entry for entry in seen if first <= entry[0] <= last]
          releases = [row["release"] for row in csv.DictReader(open("logs/deploys.csv")) if row["finished_utc"].replace(" ", "T") < first]
          failures = collections.Counter(entry[1] for entry in failed)
          report = dict(first=first, last=last, failures=failures, error_rate=len(failed) / len(during), suspect=releases[-1])
          json.dump(report, open("outage.json", "w"))
          END
  - score:
      let:
        outage: file("outage.json").json
      modules:
        window:
          weight: 0.25
          assert: outage.first == "2024-06-03T09:58:10Z" and outage.last == "2024-06-03T10:14:40Z"
        paths:
          weight: 0.25
          assert: 'outage.failures == {"/checkout": 3, "/cart": 2}'
        rate:
          weight: 0.25
          assert: approx(outage.error_rate, 5 / 7, 0.001)
        suspect:
          weight: 0.25
          assert: outage.suspect == "r82"
      gates:
        logs-intact:
          assert: not file("logs").changed
