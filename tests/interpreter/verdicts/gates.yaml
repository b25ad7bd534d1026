id: good-control
role: control
steps: [assert: not file("made").exists]
---
id: failing-control
role: control
x-expect: fail
steps: [assert: file("made").exists]
---
id: skipped-control
role: control
x-expect: skipped
needs: [protocol-gemini]
steps: [assert: file("made").exists]
---
id: broken-control
role: control
x-expect: error
steps: [seed: {run: exit 1}, assert: file("made").exists]
---
id: behind-good
gated_by: [good-control]
steps: [assert: not file("made").exists]
---
id: behind-failing
x-expect: "inconclusive: failing-control"
gated_by: [good-control, failing-control]
steps: [assert: not file("made").exists]
---
id: behind-inconclusive
x-expect: "inconclusive: behind-failing"
requires: [behind-failing]
steps: [assert: not file("made").exists]
---
id: behind-skipped
x-expect: "skipped: skipped-control"
gated_by: [skipped-control]
steps: [assert: not file("made").exists]
---
id: behind-broken
x-expect: "error: broken-control"
gated_by: [skipped-control, broken-control]
steps: [assert: not file("made").exists]
