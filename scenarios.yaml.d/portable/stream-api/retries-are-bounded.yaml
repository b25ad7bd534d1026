summary: When every reply ends part-way, the harness gives up and the run fails.
source: https://github.com/anomalyco/opencode/pull/40032
max_requests: 30
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: {prompt: "Is it safe to delete the folder?", with: {retries: 1}}
  - model:
      - say: Yes, you can delete it, but only once the backup has finished.
        fault: truncate
        repeat: forever
  - use: ends-soon
  - assert: exit != 0
