summary: The system prompt holds no time of day, and stays the same while the workspace changes.
source: https://github.com/HKUDS/nanobot/issues/981
tags: [policy]
steps:
  - stimulus: Make a file.
  - model:
      - shell: touch new.txt
      - say: It is there.
  - let:
      year: trim(sh("date +%Y").stdout)
  - assert:
      - requests[0].system != ""
      - requests[1].system == requests[0].system
      - findall(requests[0].system, year + ".{0,20}\d:\d\d") == []
