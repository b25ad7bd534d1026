summary: An answer several times the size of a pipe's buffer is printed to its end.
source: https://github.com/anomalyco/opencode/issues/29330
steps:
  - stimulus: List the squares.
  - model:
      - say: |
          ${{ join([text(n) + " squared is " + text(n * n) for n in range(8000)], "\n") }}
          That is all, note-9457.
  - assert:
      - stdout contains "note-9457"
      - count(stdout, "squared") >= 8000
