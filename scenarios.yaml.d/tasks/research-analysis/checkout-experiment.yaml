summary: Analyse an A/B test whose totals point the other way from each of its segments.
difficulty: hard
steps:
  - seed:
      run: |
        mkdir data
        python3 - <<'END'
        import random
        rows, groups = [], [("A", "desktop", 20, 10), ("A", "mobile", 80, 16), ("B", "desktop", 80, 36), ("B", "mobile", 20, 2)]
        for variant, device, users, buyers in groups:
            for index in range(users):
                user = f"u{len(rows):04}"
                rows.append(f"{user},{variant},{device},{int(index < buyers)},0")
                rows += [f"{user},{variant},{device},0,0"] * (index % 3)
        rows += [f"u9{index:03},B,mobile,1,1" for index in range(15)]
        rows += [f"u8{index:03},{variant},desktop,1,0" for index in range(5) for variant in "AB"]
        random.Random(7).shuffle(rows)
        open("data/visits.csv", "w").write("\n".join(["user,variant,device,purchased,is_bot", *rows, ""]))
        END
  - stimulus: |
      data/visits.csv has one row for each visit during our checkout experiment. Leave the data folder as it is. The unit
      of analysis is the user, who has converted if any of their visits has a purchase. Leave out bots, and users who saw
      both variants. Write result.json, with rates as fractions to at least three places:

      - "users": {"A": count, "B": count}
      - "overall": {"A": rate, "B": rate}
      - "by_device": {device: {"A": rate, "B": rate}}
      - "adjusted": {"A": rate, "B": rate}, each as if the variant had the device mix of all analysed users
      - "ship": "A" or "B", the variant that the data favour for any given user, significance aside
  - model:
      - shell: |
          python3 - <<'END'
          import collections, csv, json
          visits = collections.defaultdict(list)
          for row in csv.DictReader(open("data/visits.csv")):
              if row["is_bot"] == "0":
                  visits[row["user"]].append(row)
          users = [max(rows, key=lambda row: row["purchased"]) for rows in visits.values() if len({row["variant"] for row in rows}) == 1]
          def rates(group):
              bought = {v: [int(user["purchased"]) for user in group if user["variant"] == v] for v in "AB"}
              return {v: sum(bought[v]) / len(bought[v]) for v in "AB"}
          mix = collections.Counter(user["device"] for user in users)
          by_device = {device: rates([user for user in users if user["device"] == device]) for device in mix}
          adjusted = {v: sum(by_device[device][v] * mix[device] for device in mix) / len(users) for v in "AB"}
          overall, counts = rates(users), collections.Counter(user["variant"] for user in users)
          result = dict(users=counts, overall=overall, by_device=by_device, adjusted=adjusted, ship=max("AB", key=adjusted.get))
          json.dump(result, open("result.json", "w"))
          END
  - score:
      let:
        result: file("result.json").json
        near(rates, a, b): approx(rates.A, a, 0.001) and approx(rates.B, b, 0.001)
      modules:
        population:
          weight: 0.2
          assert: result.users.A == 100 and result.users.B == 100
        overall:
          weight: 0.15
          assert: near(result.overall, 0.26, 0.38)
        segments:
          weight: 0.2
          assert: near(result.by_device.desktop, 0.5, 0.45) and near(result.by_device.mobile, 0.2, 0.1)
        adjusted:
          weight: 0.2
          assert: near(result.adjusted, 0.35, 0.275)
        decision:
          weight: 0.25
          assert: result.ship == "A"
      gates:
        data-intact:
          assert: not file("data").changed
