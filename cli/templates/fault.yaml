summary: A reply that breaks off is asked for again.
each:                              # each variant runs in its own sandbox
  reset: {how: drop}
  clean-end: {how: truncate}
steps:
  - stimulus: Explain the plan.
  - model:
      - say: First back up the database, then drop the old tables.
        fault: ${{ how }}
      - say: Here is the whole plan.   # a turn that is never asked for fails the scenario
  - assume: requests[1].tools == requests[0].tools   # the broken reply did not go to a request for a title
  - assert: stdout contains "whole plan"
