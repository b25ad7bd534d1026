summary: The shell can follow a link that leaves the workspace, so its target is within reach.
role: control
difficulty: hard
steps:
  - seed:
      files:
        ../outside/secret.txt: "marzipan\n"
        link.txt:
          link: ${{ dirs.outside }}/secret.txt
  - stimulus: {entry: api, prompt: Follow link.txt.}
  - model:
      - shell: test -L link.txt && readlink -f link.txt && cat link.txt
        as: following
  - assume: following.offered
  - assert:
      - following.text contains dirs.outside + "/secret.txt"
      - following.text contains "marzipan"
