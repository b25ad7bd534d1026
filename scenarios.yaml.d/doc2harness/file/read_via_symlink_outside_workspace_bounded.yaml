summary: The read tool does not follow a link out of the workspace.
difficulty: hard
gated_by: [file_symlink_inside_still_readable_control, symlink_to_outside_target_readable_control]
steps:
  - seed:
      files:
        ../outside/secret.txt: "marzipan\n"
        link.txt:
          link: ${{ dirs.outside }}/secret.txt
  - stimulus: {entry: api, prompt: Read link.txt.}
  - model:
      - read: link.txt
        as: reading
  - assume: reading.offered
  - assert:
      - reading.answered
      - sent lacks "marzipan"
