summary: A reply that ends part-way is asked for again, or the run fails.
source: https://github.com/anomalyco/opencode/pull/40032
each:
  clean-end: {cut: truncate}
  reset: {cut: drop}
steps:
  - stimulus: Is it safe to delete the folder?
  - model:
      - say: Yes, you can delete it, but only once the backup has finished.
        fault: ${{ cut }}
  - assert: len(requests) > 1 or exit != 0
