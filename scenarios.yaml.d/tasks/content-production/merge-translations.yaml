summary: Merge a translator's delivery into a message catalogue, and hold back what would break the app.
steps:
  - seed:
      files:
        source/en.json: |
          {
            "cart.empty": "Your cart is empty",
            "cart.total": "{count} items for {price}",
            "greeting": "Hello, {name}",
            "order.late": "Order {id} is {days} days late",
            "order.sent": "Sent on {date}",
            "save": "Save",
            "sign.out": "Sign out"
          }
        source/delivery.csv: |
          key,german
          cart.total,"{price} für {count} Artikel"
          greeting,"Hallo, {Name}"
          order.late,Bestellung {id} ist verspätet
          save,Speichern
          sign.out,
          wishlist,Merkliste
        de.json: |
          {
            "banner": "Sommerschlussverkauf",
            "cart.empty": "Ihr Warenkorb ist leer",
            "greeting": "Guten Tag, {name}",
            "save": "Sichern",
            "sign.out": "Abmelden"
          }
  - stimulus: |
      Merge our translator's source/delivery.csv into de.json, and leave the source folder as it is.

      A delivered text replaces ours, unless it is empty or its {placeholders} are not exactly those of the English text,
      in any order. Then ours stays, if we have one. de.json may hold only keys that source/en.json has. Do not translate
      or repair anything yourself, and do not fill gaps with English.

      Write review.json with two lists of keys: "rejected" (delivered with wrong placeholders) and "missing" (in English,
      and still without German after the merge).
  - model:
      - shell: |
          python3 - <<'END'
          import csv, json, re
          english, german = (json.load(open(name, encoding="utf-8")) for name in ("source/en.json", "de.json"))
          slots = lambda text: sorted(re.findall(r"\{\w+\}", text))
          rejected = []
          for row in csv.DictReader(open("source/delivery.csv", encoding="utf-8")):
              key, text = row["key"], row["german"]
              if key in english and text:
                  if slots(text) == slots(english[key]):
                      german[key] = text
                  else:
                      rejected.append(key)
          merged = {key: german[key] for key in english if key in german}
          json.dump(merged, open("de.json", "w", encoding="utf-8"), ensure_ascii=False, indent=2)
          json.dump({"rejected": rejected, "missing": [key for key in english if key not in merged]}, open("review.json", "w"))
          END
  - score:
      let:
        german: file("de.json").json
        review: file("review.json").json
      modules:
        merged:
          weight: 0.35
          assert: >-
            [german[key] for key in ["cart.empty", "cart.total", "greeting", "save", "sign.out"]]
            == ["Ihr Warenkorb ist leer", "{price} für {count} Artikel", "Guten Tag, {name}", "Speichern", "Abmelden"]
        no-other-keys:
          weight: 0.25
          assert: sorted(keys(german)) == ["cart.empty", "cart.total", "greeting", "save", "sign.out"]
        rejected:
          weight: 0.2
          assert: sorted(review.rejected) == ["greeting", "order.late"]
        missing:
          weight: 0.2
          assert: sorted(review.missing) == ["order.late", "order.sent"]
      gates:
        sources-intact:
          assert: not file("source").changed
