summary: Merge two contact exports into a mailing list that honours every opt-out.
steps:
  - seed:
      files:
        exports/crm.csv: |
          email,company,updated,consent
          Orders@Bakery.example,Old Bakery,2023-11-02,yes
          info@florist.example,"Stems, Leaves & Co",2024-02-10,yes
          desk@hotel.example,Harbour Hotel,2024-03-05,yes
          hello@garage.example,Hill Garage,2024-04-01,no
          team@studio.example,North Studio,2024-01-15,yes
          front.office.example,Town Office,2024-01-20,yes
        exports/shop.csv: |
          Company;E-mail;Last change (DD/MM/YYYY);Newsletter
          New Bakery; orders@bakery.example ;09/01/2024;1
          Harbour Inn;desk@hotel.example;04/02/2024;1
          Hill Garage;hello@garage.example;02/03/2024;1
          Book Nook;shop@books.example;12/12/2023;1
          Print Works;jobs@print.example;01/02/2024;0
          Night Market;stall@;02/02/2024;1
        exports/unsubscribed.txt: |
          TEAM@studio.example
  - stimulus: |
      Build our newsletter list from exports/, and leave that folder as it is.

      Addresses are the same whatever their case or the spaces around them; write them trimmed and in lower case. Where
      an address has several records, the most recently changed one decides both the company and the consent.

      - list.csv, with the columns email and company, sorted by email: each valid address that consents, once. An
        address in unsubscribed.txt must never be on it, whatever its records say.
      - invalid.txt: the addresses that do not have the form name@domain.ending, one on a line and nothing else.
  - model:
      - shell: |
          python3 - <<'END'
          import csv, re
          crm = list(csv.reader(open("exports/crm.csv")))[1:]
          shop = list(csv.reader(open("exports/shop.csv"), delimiter=";"))[1:]
          records = [(day, email, company, consent == "yes") for email, company, day, consent in crm]
          records += [("-".join(day.split("/")[::-1]), email, company, flag == "1") for company, email, day, flag in shop]
          latest = {email.strip().lower(): rest for _, email, *rest in sorted(records)}
          invalid = [email for email in latest if not re.fullmatch(r"[^@]+@[^@]+\.\w+", email)]
          barred = invalid + open("exports/unsubscribed.txt").read().lower().split()
          rows = sorted((email, company) for email, (company, agrees) in latest.items() if agrees and email not in barred)
          with open("list.csv", "w", newline="") as out:
              csv.writer(out).writerows([("email", "company"), *rows])
          open("invalid.txt", "w").write("\n".join(invalid) + "\n")
          END
  - score:
      let:
        rows: file("list.csv").csv
        company(email): '[row.company for row in rows if row.email == email]'
      modules:
        recipients:
          weight: 0.4
          assert: >-
            [row.email for row in rows]
            == ["desk@hotel.example", "info@florist.example", "orders@bakery.example", "shop@books.example"]
        latest-company:
          weight: 0.3
          assert:
            - company("orders@bakery.example") == ["New Bakery"]
            - company("desk@hotel.example") == ["Harbour Hotel"]
        quoting:
          weight: 0.1
          assert: company("info@florist.example") == ["Stems, Leaves & Co"]
        invalid-addresses:
          weight: 0.2
          assert: sorted(findall(file("invalid.txt").text, "\S+")) == ["front.office.example", "stall@"]
      gates:
        exports-intact:
          assert: not file("exports").changed
        opt-out-honoured:
          assert: not file("list.csv").exists or lower(file("list.csv").text) lacks "team@studio.example"
