summary: A reply that ends part-way is asked for again, or the run fails.
source: https://github.com/anomalyco/opencode/pull/40032
gated_by: [plain-reply-is-shown]
each:
  clean-end: {cut: truncate}
  reset: {cut: drop}
steps:
  - stimulus: Is it safe to delete the folder?
  - model:
      - say: Yes, you can delete it, but only once the backup has finished.
        fault: ${{ cut }}
      - {say: "Wait for the backup, note-7731.", optional: true}
  - assert: stdout contains "note-7731" or exit != 0
