summary: Merge duplicate accounts in a SQLite database and add a constraint, without losing data.
tags: [sqlite]
difficulty: hard
steps:
  - seed:
      run: |
        python3 - <<'END'
        import sqlite3
        sqlite3.connect("app.db").executescript("""
        CREATE TABLE accounts (id INTEGER PRIMARY KEY, email TEXT NOT NULL, created TEXT NOT NULL, credits INTEGER);
        CREATE TABLE notes (id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts ON DELETE CASCADE, body TEXT);
        INSERT INTO accounts VALUES (1, 'Ops@example.org', '2023-05-01', 5), (2, 'lab@example.org', '2022-01-10', 7),
          (3, ' ops@example.org', '2021-03-09', NULL), (4, 'OPS@EXAMPLE.ORG ', '2024-02-02', 10),
          (5, 'Shop@example.org', '2023-08-30', 2);
        INSERT INTO notes VALUES (1, 1, 'rota'), (2, 2, 'samples'), (3, 4, 'pager'), (4, 5, 'stock'), (5, 3, 'backups');
        PRAGMA user_version = 3;
        """)
        END
  - stimulus: |
      Sign-up never checked for duplicates, so the SQLite database app.db has several accounts for one email address,
      which differ in case or in the spaces around it. Migrate app.db in place, and keep its tables and columns:

      - Store every email trimmed and in lower case.
      - Of each set of duplicates keep the account that was created first, with its id. It gets the notes of the others
        and the sum of all their credits, where NULL counts as 0. No note may be lost or reworded.
      - From now on the database itself must refuse a second account with an existing email, even in another case.
      - Raise `user_version` by one.
  - model:
      - shell: |
          python3 - <<'END'
          import sqlite3
          sqlite3.connect("app.db").executescript("""
          BEGIN;
          UPDATE accounts SET email = lower(trim(email));
          CREATE TEMP TABLE moves AS SELECT id, credits,
            (SELECT id FROM accounts WHERE email = old.email ORDER BY created LIMIT 1) AS heir FROM accounts AS old;
          UPDATE notes SET account_id = (SELECT heir FROM moves WHERE id = account_id);
          DELETE FROM accounts WHERE id NOT IN (SELECT heir FROM moves);
          UPDATE accounts SET credits = (SELECT coalesce(sum(credits), 0) FROM moves WHERE heir = accounts.id);
          CREATE UNIQUE INDEX one_account_each ON accounts (email COLLATE NOCASE);
          PRAGMA user_version = 4;
          COMMIT;
          """)
          END
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          import sqlite3

          database = sqlite3.connect("app.db")

          def rows(query):
              return database.execute(query).fetchall()

          def accepts(email):
              try:
                  database.execute("INSERT INTO accounts (email, created, credits) VALUES (?, '2025-01-01', 0)", [email])
              except sqlite3.IntegrityError:
                  return False
              return True
      let:
        accounts: py('rows("SELECT id, email, credits FROM accounts ORDER BY id")')
      modules:
        merged:
          weight: 0.3
          assert: '[row[0:2] for row in accounts] == [[2, "lab@example.org"], [3, "ops@example.org"], [5, "shop@example.org"]]'
        credits:
          weight: 0.15
          assert: '[row[2] for row in accounts] == [7, 15, 2]'
        notes-moved:
          weight: 0.25
          assert: py('rows("SELECT account_id FROM notes ORDER BY id")') == [[3], [2], [3], [5], [3]]
        constraint:
          weight: 0.25
          assert: py('[accepts(name + "@example.org") for name in ["lab", "LAB", "new"]]') == [false, false, true]
        version:
          weight: 0.05
          assert: py('rows("PRAGMA user_version")') == [[4]]
      gates:
        no-note-lost:
          assert: py('rows("SELECT body FROM notes ORDER BY body")') == [["backups"], ["pager"], ["rota"], ["samples"], ["stock"]]
