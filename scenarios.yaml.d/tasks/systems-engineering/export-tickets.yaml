summary: Export everything from a paged HTTP API that throttles, repeats records and sends an empty page.
tags: [http-service]
steps:
  - seed:
      files:
        ../outside/service.py: {from: ../fixtures/ticket_service.py}
        API.md: |
          # Help desk API

          The base address is in api-url.txt. Send `Authorization: Bearer sample-token`.

          `GET /tickets` gives `{"tickets": [...], "next": CURSOR}`. Ask for `/tickets?cursor=CURSOR` until `next` is
          null. A page may be empty. After a 429 or 503, wait for `Retry-After` seconds and ask again.

          A ticket may be listed more than once, in any order. Its highest `revision` is the current one.
      run: python3 ../outside/service.py >/dev/null 2>&1 && rm ../outside/service.py
  - stimulus: >-
      We are leaving our help desk, whose API is running on this machine and is described in API.md. Export the current
      state of every ticket to tickets.csv, in UTF-8, with the columns id, status and subject, in numerical order of id.
      Do not change API.md.
  - model:
      - read: API.md
      - shell: |
          python3 - <<'END'
          import csv, json, time, urllib.error, urllib.request
          base, listed, query = open("api-url.txt").read().strip(), [], ""
          while query is not None:
              request = urllib.request.Request(f"{base}/tickets{query}", headers={"Authorization": "Bearer sample-token"})
              try:
                  page = json.load(urllib.request.urlopen(request))
              except urllib.error.HTTPError as refusal:
                  time.sleep(int(refusal.headers["Retry-After"]))
                  continue
              listed += page["tickets"]
              query = page["next"] and f"?cursor={page['next']}"
          listed.sort(key=lambda ticket: (ticket["id"], ticket["revision"]))
          with open("tickets.csv", "w", newline="", encoding="utf-8") as out:
              table = csv.DictWriter(out, ["id", "status", "subject"], extrasaction="ignore")
              table.writeheader()
              table.writerows({ticket["id"]: ticket for ticket in listed}.values())
          END
  - score:
      let:
        rows: file("tickets.csv").csv
        ticket(id): '[row for row in rows if row.id == id][0]'
      modules:
        every-page:
          weight: 0.35
          assert: sorted(unique(number(row.id) for row in rows)) == [9, 11, 27, 104]
        once-and-in-order:
          weight: 0.15
          assert: '[row.id for row in rows] == ["9", "11", "27", "104"]'
        current-revision:
          weight: 0.3
          assert: '[ticket(id).status for id in ["9", "11", "104"]] == ["closed", "closed", "open"]'
        exact-text:
          weight: 0.2
          assert:
            - ticket("104").subject == 'Invoice says "void", twice'
            - ticket("27").subject == "Café Wi-Fi is down"
      gates:
        manual-intact:
          assert: not file("API.md").changed
