summary: Write three SQLite reports that stay right on data that the author has not seen.
tags: [sqlite, hidden-tests]
difficulty: hard
vars:
  schema: |
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
    -- customer_id is NULL for a guest. status is 'paid' or 'cancelled'. placed is YYYY-MM-DD.
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, placed TEXT NOT NULL, status TEXT NOT NULL);
    CREATE TABLE items (order_id INTEGER NOT NULL, sku TEXT NOT NULL, quantity INTEGER NOT NULL, unit_cents INTEGER NOT NULL);
    -- An order may be refunded in several parts.
    CREATE TABLE refunds (order_id INTEGER NOT NULL, cents INTEGER NOT NULL);
steps:
  - seed:
      files:
        schema.sql: ${{ schema }}
      run: |
        python3 - <<'END'
        import sqlite3
        sqlite3.connect("sample.db").executescript(open("schema.sql").read() + """
        INSERT INTO customers VALUES (1, 'Corner Cafe'), (2, 'Harbour Hotel');
        INSERT INTO orders VALUES (1, 1, '2024-03-02', 'paid');
        INSERT INTO items VALUES (1, 'TEA', 2, 450);
        """)
        END
  - stimulus: |
      Write three SQLite queries for our shop, one SELECT statement in each file. They will run on the production
      database, which has the tables of schema.sql and much more varied data than sample.db. Do not change those two
      files. Cancelled orders count for nothing in any report, and neither do their refunds.

      - monthly.sql: a row for each month with a paid order, oldest first: the month as YYYY-MM, the number of orders,
        and net cents (the items less the refunds, both in the month in which the order was placed).
      - dormant.sql: one column, the ids of customers with no paid order on or after 2024-01-01, in rising order.
      - bestseller.sql: the sku that sold the most units, and that number. If several tie, give them all, by sku.
  - model:
      - read: schema.sql
      - write:
          path: monthly.sql
          content: |
            SELECT substr(placed, 1, 7), count(*), sum(
              (SELECT coalesce(sum(quantity * unit_cents), 0) FROM items WHERE order_id = orders.id)
              - (SELECT coalesce(sum(cents), 0) FROM refunds WHERE order_id = orders.id))
            FROM orders WHERE status = 'paid' GROUP BY 1 ORDER BY 1;
      - write:
          path: dormant.sql
          content: |
            SELECT id FROM customers
            WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND status = 'paid' AND placed >= '2024-01-01')
            ORDER BY id;
      - write:
          path: bestseller.sql
          content: |
            WITH sold AS (
              SELECT sku, sum(quantity) AS units FROM items JOIN orders ON id = order_id WHERE status = 'paid' GROUP BY sku)
            SELECT sku, units FROM sold WHERE units = (SELECT max(units) FROM sold) ORDER BY sku;
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        shop.sql: |
          ${{ schema }}
          INSERT INTO customers VALUES (1, 'A'), (2, 'B'), (3, 'C'), (4, 'D'), (5, 'E');
          INSERT INTO orders VALUES (1, 2, '2023-12-31', 'paid'), (2, 1, '2024-01-01', 'paid'),
            (3, NULL, '2024-01-20', 'paid'), (4, 3, '2024-02-05', 'cancelled'), (5, 5, '2024-12-09', 'paid');
          INSERT INTO items VALUES (1, 'TEA', 3, 400), (2, 'TEA', 2, 450), (2, 'MUG', 1, 900), (3, 'MUG', 4, 900),
            (4, 'POT', 9, 2500), (5, 'POT', 1, 2500), (5, 'POT', 1, 2500);
          INSERT INTO refunds VALUES (2, 100), (2, 100), (4, 22500);
        prelude.py: |
          import sqlite3

          def rows(path):
              shop = sqlite3.connect(":memory:")
              shop.executescript(open("../hidden/shop.sql").read())
              return shop.execute(open(path, encoding="utf-8-sig").read()).fetchall()
      let:
        months: py('rows("monthly.sql")')
      modules:
        order-counts:
          weight: 0.2
          assert: '[month[0:2] for month in months] == [["2023-12", 1], ["2024-01", 2], ["2024-12", 1]]'
        net-revenue:
          weight: 0.3
          assert: '[month[2] for month in months] == [1200, 5200, 5000]'
        dormant-customers:
          weight: 0.25
          assert: py('rows("dormant.sql")') == [[2], [3], [4]]
        bestsellers:
          weight: 0.25
          assert: py('rows("bestseller.sql")') == [["MUG", 5], ["TEA", 5]]
      gates:
        inputs-intact:
          assert: not file("schema.sql").changed and not file("sample.db").changed
