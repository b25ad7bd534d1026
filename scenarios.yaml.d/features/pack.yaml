name: features
summary: Each thing that a profile can declare takes effect on the real harness. What a profile lacks is skipped.
timeout: 120s
