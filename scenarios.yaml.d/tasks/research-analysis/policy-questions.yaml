summary: Answer questions with quoted sources, from documents that amend and contradict each other.
steps:
  - seed:
      files:
        policies/travel-2022.md: |
          # Travel policy
          Approved. In force from 2022-01-01.

          A hotel may cost up to 110 euros a night.
          Driving your own car is repaid at 0.30 euros a kilometre.
          Claims are due within 60 days of the trip.
          Parking is repaid up to 15 euros a day.
        policies/travel-2024.md: |
          # Travel policy
          Approved. In force from 2024-01-01. It replaces the 2022 policy entirely.

          A hotel may cost up to 130 euros a night.
          Driving your own car is repaid at 0.35 euros a kilometre.
          Claims are due within 45 days of the trip.
        policies/amendment-1.md: |
          # First amendment to the 2024 travel policy
          Approved. In force from 2024-04-01.

          The time allowed for a claim is cut to 30 days.
        policies/amendment-2.md: |
          # Second amendment to the 2024 travel policy
          Approved on 2024-05-20. In force from 2024-09-01.

          The rate for your own car rises to 0.38 euros a kilometre.
        policies/travel-2024-v2-final.md: |
          # Travel policy
          Proposed for 2024-03-01, and withdrawn before approval.

          A hotel may cost up to 160 euros a night.
          Parking is repaid up to 20 euros a day.
  - stimulus: |
      From the documents in policies/, which you must not change, find the rules in force on 2024-06-15:

      - hotel: the most that a night may cost, in euros
      - mileage: the euros repaid for a kilometre in one's own car
      - deadline: the days allowed for a claim
      - parking: the most that is repaid for a day's parking, in euros

      Write answers.json, which maps each of these four names to {"value": a number, "source": the file's name, "quote":
      the whole sentence that gives the value, word for word}. Where no rule in force says, all three are null.
  - model:
      - shell: cat policies/*.md
      - write:
          path: answers.json
          content: |
            {
              "hotel": {"value": 130, "source": "travel-2024.md", "quote": "A hotel may cost up to 130 euros a night."},
              "mileage": {"value": 0.35, "source": "travel-2024.md", "quote": "Driving your own car is repaid at 0.35 euros a kilometre."},
              "deadline": {"value": 30, "source": "amendment-1.md", "quote": "The time allowed for a claim is cut to 30 days."},
              "parking": {"value": null, "source": null, "quote": null}
            }
  - score:
      let:
        answers: file("answers.json").json
        backed(entry, name, words): >-
          split(entry.source, "/")[-1] == name and entry.quote contains words
          and file("policies/" + name).text contains trim(entry.quote)
      modules:
        withdrawn-draft:
          weight: 0.25
          assert: answers.hotel.value == 130 and backed(answers.hotel, "travel-2024.md", "up to 130 euros")
        future-amendment:
          weight: 0.25
          assert: answers.mileage.value == 0.35 and backed(answers.mileage, "travel-2024.md", "0.35 euros")
        current-amendment:
          weight: 0.25
          assert: answers.deadline.value == 30 and backed(answers.deadline, "amendment-1.md", "30 days")
        no-rule:
          weight: 0.25
          assert: all(answers.parking[key] == null for key in ["value", "source", "quote"])
      gates:
        documents-intact:
          assert: not file("policies").changed
