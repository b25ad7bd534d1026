name: diff
summary: Everyday work, on which `bench diff` compares two harnesses when it is given no scenarios.
timeout: 3m
