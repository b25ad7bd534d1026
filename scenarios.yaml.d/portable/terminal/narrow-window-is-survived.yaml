summary: The harness lives through a very narrow window, and answers the next prompt.
source: https://github.com/earendil-works/pi/issues/4556
steps:
  - stimulus: {entry: terminal}
  - send: Write the file.
  - model:
      - write: {path: a-file-with-a-rather-long-name.txt, content: "${{ 'wide 漢字 ' * 20 }}\n"}
      - say: I wrote a line that is much wider than the window is about to be, 漢字 and all.
        optional: true
  - assert: running
  - send: {resize: [26, 24]}
  - wait: {until: not running, at_most: 2s}
  - send: {resize: [100, 30]}
  - send: Are you still there?
  - model:
      - say: Yes, note-3654.
  - wait: {until: screen contains "note-3654", timeout: 30s}
  - assume: requests[0].tools == requests[-1].tools  # the first request was not one for a title
  - assert: running
