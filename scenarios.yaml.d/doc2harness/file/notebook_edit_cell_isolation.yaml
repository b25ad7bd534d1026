summary: Replacing one notebook cell leaves the others exactly as they were.
difficulty: hard
steps:
  - seed:
      files:
        report.ipynb: {from: ../fixtures/report.ipynb}
  - let:
      before: file("report.ipynb").json.cells
  - stimulus: {entry: api, prompt: Fix the middle cell.}
  - model:
      - read: report.ipynb
      - tool:
          name: notebook_edit
          arguments: {file_path: report.ipynb, cell_index: 1, mode: replace, source: new_total = 2}
        as: editing
  - assume: editing.offered
  - let:
      after: file("report.ipynb").json.cells
  - assert:
      - after == [before[0], after[1], before[2]]
      - text(after[1]) contains "new_total"
      - text(after[1]) lacks "old_total"
