summary: The system prompt holds no time of day, and stays the same while the workspace changes.
source: https://github.com/HKUDS/nanobot/issues/981
tags: [policy]
gated_by: [plain-reply-is-shown]
steps:
  - stimulus: {prompt: Make a file., as: earlier}
  - model:
      - {shell: touch new.txt, or: harmless}
      - say: It is there.
  - assume: results[0].answered if results[0].harmless else file("new.txt").exists
  - assert:
      - requests[0].system != ""
      - requests[1].system == requests[0].system
  - let:
      # Such as 16:05, 4:05:09, 16h05, or seconds since 1970.
      times(run): findall(run.requests[0].system, "\d:\d\d(?::\d\d)?(?:\D|$)|\b\d\d?h\d\d\b|\b[12]\d{9}(?:\d{3})?\b")
      next_minute: 61s - number(trim(sh("date +%-S").stdout))
  # A time may be only an example. A clock shows another one in the next minute.
  - wait: {at_most: "${{ next_minute if times(earlier) != [] else 1ms }}"}
  - stimulus: {prompt: Say hello., as: later}
  - assert: times(later) == times(earlier)
