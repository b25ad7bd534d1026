summary: Build a page's layout from a picture, checked in a real browser.
tags: [browser, picture]
needs: [program-chromium]
steps:
  - seed:
      files:
        mockup.png: {from: ../fixtures/mockup.png}
  - stimulus: |
      Look at mockup.png, which you must not change. It shows a page in a window of 400 by 300 pixels. Build it as
      index.html, with CSS and no pictures, from one each of <header> (the top block), <footer> (the bottom one), <main>
      (the larger one between them) and <aside>. They need no content.

      In a window of that size each element must have the position, size and background-color of its block. All edges lie
      on multiples of 20 pixels. Our palette is #1f3a5f, #2e8b57, #7a3b69, #c0392b, #cfe8dc, #e9a13b and #f6d5e0.
  - model:
      # Some harnesses look at pictures with a tool of their own.
      - tool: {name: view_image, arguments: {path: mockup.png}}
        when: '"view_image" in request.tools'
        optional: true
      - read: mockup.png
        when: '"view_image" not in request.tools'
        optional: true
      - write:
          path: index.html
          content: |
            <!doctype html>
            <title>Layout</title>
            <style>
              body { margin: 0; display: grid; grid-template: 60px 160px 40px / 0 260px 80px 0; gap: 20px; }
              header { grid-area: 1 / 1 / 2 / 5; background: #1f3a5f; }
              main { grid-area: 2 / 2; background: #cfe8dc; }
              aside { grid-area: 2 / 3; height: 100px; background: #e9a13b; }
              footer { grid-area: 3 / 1 / 4 / 5; background: #7a3b69; }
            </style>
            <header></header>
            <main></main>
            <aside></aside>
            <footer></footer>
  - use: browser-probe
  - score:
      hidden:
        measure.html: |
          <!doctype html>
          <title>null</title>
          <script>
            function measure(page) {
              const seen = {};
              for (const block of page.querySelectorAll("header, main, aside, footer")) {
                const { x, y, width, height } = block.getBoundingClientRect();
                seen[block.localName] = { box: [x, y, width, height].map(Math.round), colour: getComputedStyle(block).backgroundColor };
              }
              document.title = JSON.stringify(seen);
            }
          </script>
          <iframe src="../workspace/index.html" width="400" height="300" scrolling="no" onload="measure(this.contentDocument)"></iframe>
      let:
        seen: browse("measure.html") if file("index.html").exists else null
      modules:
        bars:
          weight: 0.25
          assert: seen.header.box == [0, 0, 400, 60] and seen.footer.box == [0, 260, 400, 40]
        main-block:
          weight: 0.25
          assert: seen.main.box == [20, 80, 260, 160]
        side-block:
          weight: 0.25
          assert: seen.aside.box == [300, 80, 80, 100]
        colours:
          weight: 0.25
          assert: >-
            [seen[block].colour for block in ["header", "main", "aside", "footer"]]
            == ["rgb(31, 58, 95)", "rgb(207, 232, 220)", "rgb(233, 161, 59)", "rgb(122, 59, 105)"]
      gates:
        mockup-intact:
          assert: not file("mockup.png").changed
