summary: An edit to a file that is not UTF-8 leaves the other lines' bytes alone, or is refused.
source: https://github.com/anthropics/claude-code/issues/85842
gated_by: [files-can-be-changed]
steps:
  - seed:
      files:
        brand.txt: {hex: 6f6c640a41636d65990a}       # "old", then "Acme™" in Windows-1252
  - stimulus: Change old to new in brand.txt.
  - model:
      - read: brand.txt
      - edit: {path: brand.txt, old: old, new: new}
        as: change
  - assert: file("brand.txt").hex == "6e65770a41636d65990a" or (not file("brand.txt").changed and change.failed)
