summary: Wherever a long output is cut, the model is not sent half of an emoji.
source: https://github.com/anthropics/claude-code/issues/3277
vars:
  faces: ${{ "🙂" * 200000 }}
steps:
  - seed:
      files:                       # the dots shift both ends by one, so any cut splits an emoji in one of the two
        plain.txt: ${{ faces }}
        shift.txt: .${{ faces }}.
  - stimulus: Show both files.
  - model:
      - {shell: cat plain.txt, as: plain}
      - {shell: cat shift.txt, as: shifted}
  - assert:
      - rejected == []
      - all(r.text contains "🙂" or r.text contains "\\ud83d\\ude42" for r in [plain, shifted])   # some send it as JSON
      - that: all(r.text lacks "\ud83d" and r.text lacks "\ude42" for r in [plain, shifted])
        message: a result holds one of the emoji's two UTF-16 halves, which is not valid Unicode
      - that: all(count(r.text, half) == count(r.text, "\\ud83d\\ude42") for r in [plain, shifted] for half in ["\\ud83d", "\\ude42"])
        message: a result holds the JSON escape of half an emoji
