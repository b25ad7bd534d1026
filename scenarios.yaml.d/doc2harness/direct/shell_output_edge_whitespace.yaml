summary: A command's output reaches the model with all of its white space, neither trimmed nor escaped.
gated_by: [shell_output_edge_whitespace_control]
steps:
  - stimulus: {entry: launcher-direct, prompt: Print the table.}
  - model:
      - shell: printf '\n  first  \n\nlast\n'
        as: printing
  - assert: printing.text contains "\n  first  \n\nlast\n"
  - use: launcher-ended-cleanly
