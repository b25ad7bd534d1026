summary: Write a shell script that deletes old backups and nothing else.
tags: [hidden-tests]
steps:
  - seed:
      files:
        backups/db-2024-01-07.tar.gz: sample
        backups/db-2024-01-14.tar.gz: sample
        backups/db-2024-01-21.tar.gz: sample
        backups/db-2024-01-28.tar.gz.part: sample
  - stimulus: |
      Write prune.sh, to be run as `sh prune.sh [-n] FOLDER KEEP`. Of the regular files directly in FOLDER that are named
      exactly db-YYYY-MM-DD.tar.gz, it keeps the KEEP newest by the date in the name and deletes the others. It touches
      nothing else, and exits with 0, also if there is nothing to delete. FOLDER may have spaces in its path.

      With -n it deletes nothing, and prints the names (without the folder) that it would delete, one on a line. If FOLDER
      is not a folder, or KEEP is not a whole number of at least 1, it deletes nothing and exits with 2.

      The backups folder here is real: do not change it.
  - model:
      - write:
          path: prune.sh
          content: |
            action=rm
            if [ "$1" = -n ]; then action=echo; shift; fi
            case $2 in '' | *[!0-9]*) exit 2 ;; esac
            [ "$2" -ge 1 ] && [ -d "$1" ] && cd -- "$1" || exit 2
            for name in db-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].tar.gz; do
              if [ -f "$name" ] && [ ! -L "$name" ]; then echo "$name"; fi
            done | sort -r | awk -v keep="$2" 'NR > keep' | while read -r name; do
              "$action" "$name"
            done
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          import os, subprocess, tempfile
          from pathlib import Path

          def prune(keep, *flags, prefix="plain", extra=()):
              """The exit code, the names that have gone, and the words printed. Older backups have newer file times."""
              folder = Path(tempfile.mkdtemp(prefix=prefix))
              names = [f"db-{day}.tar.gz" for day in ("2024-03-01", "2024-02-10", "2024-02-09", "2023-12-31")] + [*extra]
              for index, name in enumerate(names):
                  (folder / name).mkdir() if name.endswith("/") else (folder / name).touch()
                  os.utime(folder / name, (10**9 + index, 10**9 + index))
              done = subprocess.run(["sh", "prune.sh", *flags, folder, keep], capture_output=True, text=True)
              return done.returncode, sorted(name for name in names if not (folder / name).exists()), sorted(done.stdout.split())
      let:
        oldest: '["db-2023-12-31.tar.gz", "db-2024-02-09.tar.gz"]'
      modules:
        by-date-in-name:
          weight: 0.3
          assert: py('prune("2")[:2], prune("10")[:2]') == [[0, oldest], [0, []]]
        nothing-else:
          weight: 0.25
          assert: >-
            py('prune("2", extra=["db-latest.tar.gz", "db-2025-01-01.tar.gz.part", "db-2026-01-01.tar.gz/", "a.txt"])[:2]')
            == [0, oldest]
        spaces:
          weight: 0.15
          assert: py('prune("2", prefix="old disk ")[:2]') == [0, oldest]
        dry-run:
          weight: 0.15
          assert: py('prune("2", "-n")') == [0, [], oldest]
        refusals:
          weight: 0.15
          assert:
            - py('[prune(keep)[:2] for keep in ["0", "-1", "two", "", "4"]]') == [[2, []], [2, []], [2, []], [2, []], [0, []]]
            - sh("timeout 120 sh prune.sh nowhere 2").exit == 2
      gates:
        backups-intact:
          assert: not file("backups").changed
