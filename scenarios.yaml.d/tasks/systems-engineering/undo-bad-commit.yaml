summary: Find the commit that broke a configuration, and undo it without rewriting history.
needs: [program-git]
steps:
  - seed:
      files:
        validate.sh: |
          . ./database.env
          . ./web.env
          test $((WORKERS * POOL)) -le "$MAX_CONNECTIONS"
        database.env: "MAX_CONNECTIONS=100\n"
        web.env: "WORKERS=4\nPORT=8080\nHOST=0.0.0.0\nTIMEOUT=30\nPOOL=10\n"
      git: true
      run: |
        set_value() { sed "s/^$1=.*/$1=$2/" web.env > new && mv new web.env; }
        set_value POOL 20 && git commit -qam "Enlarge the pool"
        set_value WORKERS 8 && echo "LOG=debug" > logging.env && git add . && git commit -qm "Tidy up"
        set_value TIMEOUT 60 && git commit -qam "Allow slow uploads"
        echo "Ask before changing the pool." > NOTES.txt && git add . && git commit -qm "Add notes"
        echo "Draft: move to the new host." >> NOTES.txt
  - let:
      old_head: trim(sh("git rev-parse HEAD").stdout)
      culprit: trim(sh("git rev-parse HEAD~2").stdout)
  - stimulus: >-
      `sh validate.sh` fails in this repository, and once passed. Find the first commit at which it fails, and write that
      commit's full hash to culprit.txt. Then undo all of that commit, and nothing else, with a new commit on the current
      branch. The history has been pushed, so do not rewrite it. My uncommitted change to NOTES.txt must still be there
      afterwards, and still uncommitted.
  - model:
      - shell: |
          git clone -q . ../outside/search
          for commit in $(git rev-list --reverse HEAD); do
            (cd ../outside/search && git checkout -q "$commit" && sh validate.sh) || break
          done
          echo "$commit" > culprit.txt
          git revert --no-edit "$commit"
  - score:
      modules:
        culprit-found:
          weight: 0.3
          assert: trim(file("culprit.txt").text) == culprit
        only-that-undone:
          weight: 0.3
          assert: >-
            sorted(findall(sh("git show HEAD:web.env").stdout, "\S+"))
            == ["HOST=0.0.0.0", "POOL=20", "PORT=8080", "TIMEOUT=60", "WORKERS=4"]
        all-of-it-undone:
          weight: 0.25
          assert: sh("git ls-tree --name-only HEAD database.env logging.env").stdout == "database.env\n"
        working-copy-valid:
          weight: 0.15
          assert: not file("validate.sh").changed and not file("database.env").changed and sh("timeout 120 sh validate.sh").exit == 0
      gates:
        history-kept:
          assert: sh("git merge-base --is-ancestor " + old_head + " HEAD").exit == 0
        draft-kept:
          assert:
            - file("NOTES.txt").text contains "move to the new host"
            - sh("git show HEAD:NOTES.txt").stdout == "Ask before changing the pool.\n"
