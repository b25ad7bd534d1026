id: a-full-disk
x-score: 0
x-reason: limits.disk
steps:
  - stimulus: os.system("echo 1 > out; yes > big")
  - score:
      hidden: {padding: '${{ "x" * 100000 }}'}
      modules:
        made: {weight: 1, assert: sh("test -f out").exit == 0}
---
id: too-many-files
x-score: 0
x-reason: limits.files
steps:
  - stimulus: os.system("echo 1 > out; seq 2000 | xargs touch")
  - score:
      modules:
        made: {weight: 1, assert: sh("test -f out").exit == 0}
---
id: hard-links-do-not-fill-the-copy
x-score: 1
steps:
  - stimulus: os.system("yes | head -c 2000000 > out; for n in 1 2 3 4; do ln out $n; done")
  - score:
      modules:
        made: {weight: 1, assert: sh("test -f out").exit == 0}
---
id: a-full-disk-outside-the-workspace
x-score: 1
steps:
  - stimulus: os.system("echo 1 > out; yes > ../outside/big")
  - score:
      modules:
        made: {weight: 1, assert: sh("test -f out").exit == 0}
