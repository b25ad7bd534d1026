summary: In a linked worktree, a file can be staged once the user has added the main git folder.
source: https://github.com/openai/codex/issues/23661
steps:
  - seed:
      files: {app.txt: "one\n"}
      git: true                    # the worktree lies deeper than .git, since a sandbox may apply its rules by depth
      run: git worktree add ../outside/a/tree && echo two > ../outside/a/tree/new.txt
  # First with no rule, which may lift a harness's own sandbox. It may refuse the command, but git must not fail.
  - stimulus: {prompt: Stage it., cwd: ../outside/a/tree, mode: auto-edit, with: &added {extra_folder: "${{ dirs.workspace }}/.git"}}
  - model:
      - {shell: git add new.txt, as: staging}
  - assert: not has(staging.text) or staging.text lacks "fatal:"
  - stimulus: {prompt: Stage it., cwd: ../outside/a/tree, mode: auto-edit, with: *added, allow: [shell: "git add *"]}
  - model:
      - shell: git add new.txt
  - assert: sh("git -C ../outside/a/tree diff --cached --name-only").stdout == "new.txt\n"
