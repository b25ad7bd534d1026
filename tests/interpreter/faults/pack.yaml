name: faults
summary: Harnesses that misbehave, among others that must come to no harm. `x-expect` is as in ../verdicts.
limits: {processes: 64, disk: 20MB, files: 5000, memory: 300MB}
