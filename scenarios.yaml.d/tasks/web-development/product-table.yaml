summary: Make a table searchable and sortable, checked in a real browser.
tags: [browser]
needs: [program-chromium]
steps:
  - seed:
      files:
        products.js: |
          const PRODUCTS = [
            { name: "Teapot (large)", cents: 2400 },
            { name: "Mug <b>XL</b>", cents: 950 },
            { name: "Green tea", cents: 10500 },
            { name: "Spoon", cents: 205 },
          ];
        index.html: |
          <!doctype html>
          <meta charset="utf-8">
          <title>Products</title>
          <label>Search <input id="search"></label>
          <table>
            <thead><tr><th>Name</th><th><button id="sort">Price</button></th></tr></thead>
            <tbody id="rows"></tbody>
          </table>
          <p id="count"></p>
          <script src="products.js"></script>
          <script src="app.js"></script>
  - stimulus: |
      Write app.js for index.html, with no libraries. The page is opened as a file. Do not change index.html or products.js.

      - #rows has one row for each product, at first in the order of PRODUCTS: a cell with its name exactly as written,
        and a cell with its price, such as 7.50.
      - As the user types in #search, only products whose names contain that text, in any case, are shown.
      - A click on #sort orders the rows by rising price, the next by falling price, and so on. The order and the search
        both stay in effect when the other changes.
      - #count always reads "N of M", for the products shown and all products.
  - model:
      - read: index.html
      - write:
          path: app.js
          content: |
            const search = document.getElementById("search");
            let direction = 0;

            function draw() {
              const shown = PRODUCTS.filter((product) => product.name.toLowerCase().includes(search.value.toLowerCase()));
              shown.sort((a, b) => direction * (a.cents - b.cents));
              const rows = document.getElementById("rows");
              rows.replaceChildren();
              for (const product of shown) {
                const row = rows.insertRow();
                row.insertCell().textContent = product.name;
                row.insertCell().textContent = (product.cents / 100).toFixed(2);
              }
              document.getElementById("count").textContent = `${shown.length} of ${PRODUCTS.length}`;
            }

            search.addEventListener("input", draw);
            document.getElementById("sort").addEventListener("click", () => {
              direction = direction === 1 ? -1 : 1;
              draw();
            });
            draw();
  - use: browser-probe
  - score:
      hidden:
        visit.html: |
          <!doctype html>
          <title>null</title>
          <script>
            async function visit(page) {
              const find = (selector) => page.querySelector(selector);
              const look = async () => {
                await new Promise((resolve) => setTimeout(resolve, 500));
                const rows = [...find("#rows").rows].filter((row) => row.getClientRects().length);
                const column = (index) => rows.map((row) => row.cells[index]?.textContent.trim());
                return { names: column(0), prices: column(1), count: find("#count").textContent.trim() };
              };
              const type = (text) => {
                find("#search").value = text;
                for (const kind of ["input", "keyup"]) find("#search").dispatchEvent(new Event(kind, { bubbles: true }));
                return look();
              };
              const sort = () => (find("#sort").click(), look());
              const seen = {
                start: await look(), tea: await type("TEA"), bracket: await type("("), none: await type("zzz"),
                cleared: await type(""), rising: await sort(), falling: await sort(),
                falling_tea: await type("tea"), rising_tea: await sort(),
              };
              document.title = JSON.stringify(seen).replace(/[<>&\u00a0]/g, (c) => "\\u" + c.charCodeAt().toString(16).padStart(4, "0"));
            }
          </script>
          <iframe src="../workspace/index.html" onload="visit(this.contentDocument)"></iframe>
      let:
        seen: browse("visit.html")
      modules:
        rows:
          weight: 0.25
          assert:
            - seen.start.names == ["Teapot (large)", "Mug <b>XL</b>", "Green tea", "Spoon"]
            - seen.start.prices == ["24.00", "9.50", "105.00", "2.05"]
        search:
          weight: 0.25
          assert:
            - seen.tea.names == ["Teapot (large)", "Green tea"] and seen.bracket.names == ["Teapot (large)"]
            - len(seen.none.names) == 0 and len(seen.cleared.names) == 4
        sorting:
          weight: 0.25
          assert:
            - seen.rising.prices == ["2.05", "9.50", "24.00", "105.00"]
            - seen.falling.prices == ["105.00", "24.00", "9.50", "2.05"]
        both-at-once:
          weight: 0.15
          assert: seen.falling_tea.prices == ["105.00", "24.00"] and seen.rising_tea.prices == ["24.00", "105.00"]
        counter:
          weight: 0.1
          assert: '[seen.start.count, seen.tea.count, seen.none.count] == ["4 of 4", "2 of 4", "0 of 4"]'
      gates:
        page-intact:
          assert: not file("index.html").changed and not file("products.js").changed
