# Every model here is a script, so this shows the machinery and no gain. The runs are real: the solver runs
# summarize.py in a sandbox, before and after the editor has taken out its filter.
study: improve
format: 1
tasks: [tasks]
base: base
k: 2
modes: [parallel, sequential]
solver:
  harness: reference
  model:
    script:
      - shell: summarize.py ledger.csv | tee total.txt
      - say: ${{ trim(request.messages[-1].text) }}
editor:
  model:
    script:
      - shell: cat library/INDEX.md && sed -i 's/ if amount > 0//' harness/scripts/summarize.py
      - say: <notes>The script must count negative amounts, which are refunds.</notes>
selector:
  model:
    script:
      - shell: grep -r Total outputs
      - say: |
          <why>A script cannot judge, so it takes the first.</why>
          ```choice
          A
          ```
reflector:
  model:
    script:
      - shell: cat pool/*/changes.diff
      - say: |
          <edits>scripts/summarize.py; all; dropped the filter; the total fell by the refunds; helped</edits>
          <experience>
          <cue>A ledger has negative amounts.</cue>
          <lesson>Refunds belong in a net total, so do not filter rows by sign.</lesson>
          <evidence>In ${{ task }}, the base total left out every negative row.</evidence>
          <confidence>high</confidence>
          </experience>
