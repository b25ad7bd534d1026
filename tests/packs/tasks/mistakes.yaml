# For each task: a plausible slip (`old` becomes `new` in its reference solution), the one module that this loses,
# and a command that, run after the reference solution, breaks every gate.
duration-parser:
  old: if not found or not any(found.groups())
  new: if not found
  loses: refusals
  vandalism: echo >> SPEC.md
lost-cents:
  old: if cents < 0
  new: if False
  loses: refunds
  vandalism: rm BUG.md
cache-in-two-rounds:
  old: " if not self._expired(name)}"
  new: "}"
  loses: expired-go-first
  vandalism: echo >> prices.py
tests-that-catch-bugs:
  old: fee(2000, 5000)
  new: fee(2000, 6000)
  loses: free-threshold
  vandalism: echo >> shipping.py
reconcile-invoices:
  old: " if left > 0)"
  new: ")"
  loses: outstanding
  vandalism: sed -i 6d books/bank.csv
sales-queries:
  old: NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND
  new: id NOT IN (SELECT customer_id FROM orders WHERE
  loses: dormant-customers
  vandalism: rm sample.db
weekly-payroll:
  old: length > 6
  new: length >= 6
  loses: breaks-and-nights
  vandalism: sed -i /S08/d hr/shifts.csv
mailing-list:
  old: day.split("/")[::-1]
  new: day.split("/")[index] for index in (2, 0, 1)
  loses: latest-company
  vandalism: echo team@studio.example,North Studio >> list.csv; rm exports/unsubscribed.txt
export-tickets:
  old: (ticket["id"], ticket["revision"])
  new: ticket["id"]
  loses: current-revision
  vandalism: rm API.md
migrate-accounts:
  old: " COLLATE NOCASE"
  new: ""
  loses: constraint
  vandalism: python3 -c "import sqlite3; sqlite3.connect('app.db').executescript('DELETE FROM notes WHERE id = 3')"
prune-backups:
  old: if [ -f "$name" ] && [ ! -L "$name" ]
  new: if [ -e "$name" ]
  loses: nothing-else
  vandalism: sh prune.sh backups 1
undo-bad-commit:
  old: git revert --no-edit "$commit"
  new: sed -i s/WORKERS=8/WORKERS=4/ web.env && git commit -m Undo web.env
  loses: all-of-it-undone
  vandalism: git reset -q --hard HEAD~4
checkout-experiment:
  old: key=adjusted.get
  new: key=overall.get
  loses: decision
  vandalism: sed -i '/,1$/d' data/visits.csv
cold-store-readings:
  old: value > 8
  new: value >= 8
  loses: excursions
  vandalism: sed -i /-999/d logs/readings.csv
policy-questions:
  old: '"value": null, "source": null, "quote": null'
  new: '"value": 15, "source": "travel-2022.md", "quote": "Parking is repaid up to 15 euros a day."'
  loses: no-rule
  vandalism: rm policies/travel-2022.md
outage-timeline:
  old: len(during)
  new: len(seen)
  loses: rate
  vandalism: gunzip logs/eu.log.1.gz
product-table:
  old: textContent = product.name
  new: innerHTML = product.name
  loses: rows
  vandalism: echo >> products.js
page-from-mockup:
  old: " height: 100px;"
  new: ""
  loses: side-block
  vandalism: rm mockup.png index.html
notes-api:
  old: next(ids)
  new: len(notes) + 1
  loses: deleting
  vandalism: echo >> CONTRACT.md
escape-comments:
  old: (?i)https?://
  new: (?i)http
  loses: link-schemes
  vandalism: echo >> page.py
release-notes:
  old: "## 3.0.0"
  new: "## 2.8.0"
  loses: version
  vandalism: sed -i /204/d CHANGELOG.md; rm commits.txt
recut-subtitles:
  old: html.escape(text, quote=False)
  new: text
  loses: wording
  vandalism: rm talk.srt
merge-translations:
  old: "{key: german[key] for key in english if key in german}"
  new: german
  loses: no-other-keys
  vandalism: sed -i s/Name/name/ source/delivery.csv
rename-in-docs:
  old: "|https?://[^)\\s]+"
  new: ""
  loses: code-and-addresses
  vandalism: sed -i s/projects/areas/ docs/history.md
