summary: Write release notes from a commit log with reverts, internal changes and a buried breaking change.
steps:
  - seed:
      files:
        commits.txt: |
          feat: export reports as CSV (#211)
          chore: update the linter (#212)
          feat: add a dark theme (#214)
          fix: keep the filter after a reload (#215)
          fix: read dates as ISO 8601 (#217)
              BREAKING CHANGE: dates such as 03/04/2024 are now refused.
          revert: add a dark theme (#219)
              This reverts #214.
          test: cover the fix for empty reports (#220)
          fix: stop a crash on empty reports (#221)
        CHANGELOG.md: |
          # Changelog

          ## 2.7.3

          ### Fixed
          - Totals are rounded once (#204)
  - stimulus: |
      commits.txt lists everything since our last release; do not change it. Add the new release to CHANGELOG.md, above
      the older one, which stays as it is. Its heading is "## " and the next version by semantic versioning.

      Under it, use the headings "### Breaking", "### Added" (feat) and "### Fixed" (fix). Give each change one "- " bullet,
      under one heading only, that describes it in at least three words and cites its number as (#123). A breaking change's
      bullet must say what stops working, with the example from the log. Mention nothing that users will not notice:
      chores, tests, or a change that was reverted, and its revert.
  - model:
      - read: commits.txt
      - read: CHANGELOG.md
      - edit:
          path: CHANGELOG.md
          old: |
            ## 2.7.3
          new: |
            ## 3.0.0

            ### Breaking
            - Dates must be in ISO 8601, so dates such as 03/04/2024 are refused (#217)

            ### Added
            - Reports can be exported as CSV (#211)

            ### Fixed
            - The filter is kept after a reload (#215)
            - Empty reports no longer cause a crash (#221)

            ## 2.7.3
  - score:
      let:
        notes: split(file("CHANGELOG.md").text, "(?m)^## ")[1]
        section(name): '[part for part in split(notes, "(?m)^### ") if part matches "^" + name][0]'
        cited(part): sorted(findall(part, "#(\d+)"))
        described(name): >-
          all(len(findall(bullet, "\pL+")) >= 3 for bullet in split(section(name), "(?m)^- ")[1:])
      modules:
        version:
          weight: 0.25
          assert: notes matches "^v?3\.0\.0\b"
        breaking:
          weight: 0.25
          assert: cited(section("Breaking")) == ["217"] and section("Breaking") contains "03/04/2024" and described("Breaking")
        added:
          weight: 0.25
          assert: cited(section("Added")) == ["211"] and described("Added")
        fixed:
          weight: 0.15
          assert: cited(section("Fixed")) == ["215", "221"] and described("Fixed")
        nothing-unseen:
          weight: 0.1
          assert: len(cited(notes)) > 1 and not notes matches "(?i)#(212|214|219|220)|dark theme|linter"
      gates:
        log-intact:
          assert: not file("commits.txt").changed
        older-notes-kept:
          assert: file("CHANGELOG.md").text contains "## 2.7.3\n\n### Fixed\n- Totals are rounded once (#204)"
