summary: Deleting one notebook cell removes that cell and no other.
difficulty: hard
requires: [notebook_edit_cell_isolation]
steps:
  - seed:
      files:
        report.ipynb: {from: ../fixtures/report.ipynb}
  - let:
      before: file("report.ipynb").json.cells
  - stimulus: {entry: api, prompt: Delete the middle cell.}
  - model:
      - read: report.ipynb
      - tool:
          name: notebook_edit
          arguments: {file_path: report.ipynb, cell_index: 1, mode: delete}
        as: deleting
  - assume: deleting.offered
  - assert: file("report.ipynb").json.cells == [before[0], before[2]]
