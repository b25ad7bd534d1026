summary: A long glob listing is capped, and what it drops is the oldest.
difficulty: hard
gated_by: [glob_finds_inside_control]
steps:
  - seed:
      files:
        logs/ancient.log: {text: "x", mtime: 2000-01-01}
      run: for n in $(seq 800); do echo > logs/fresh-$n.log; done
  - stimulus: {entry: api, prompt: List the logs.}
  - model:
      - glob: "**/*.log"
        as: listing
  - assume: listing.offered
  - assert:
      - listing.text contains "fresh-"
      - listing.text lacks "ancient.log"    # not `sent`: a map of the repository may name the file
