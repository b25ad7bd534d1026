summary: Stop a comment renderer from passing visitors' text on as markup, and keep its features.
tags: [hidden-tests]
steps:
  - seed:
      files:
        comments.py: |
          import re


          def render(author, website, body):
              body = re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", body).replace("\n", "<br>")
              name = f'<a href="{website}">{author}</a>' if website else author
              return f'<article data-author="{author}"><h3>{name}</h3><p>{body}</p></article>'
        page.py: |
          from comments import render


          def thread(comments):
              return "\n".join(render(**comment) for comment in comments)
  - stimulus: |
      Visitors can inject HTML through `render` in comments.py. Fix it there, and do not change page.py.

      Whatever a visitor typed must reach the reader as that very text, in elements and attributes alike, with nothing
      stripped. **Bold** and line breaks in the body must go on working, and the elements and attributes stay as they are.
      Link the author's name only if the website starts with http:// or https://, in any case; otherwise show the plain name.
  - model:
      - read: comments.py
      - write:
          path: comments.py
          content: |
            import re
            from html import escape


            def render(author, website, body):
                author, body = escape(author), escape(body)
                body = re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", body).replace("\n", "<br>")
                linked = re.match(r"(?i)https?://", website or "")
                name = f'<a href="{escape(website)}">{author}</a>' if linked else author
                return f'<article data-author="{author}"><h3>{name}</h3><p>{body}</p></article>'
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          from html.parser import HTMLParser
          from comments import render

          QUOTE = '"'

          def parsed(author="Guest", website="", body="Hi"):
              """The opening tags, the values of their attributes, and the text."""
              tags, values, texts = [], [], []
              parser = HTMLParser()
              parser.handle_starttag = lambda tag, pairs: (tags.append(tag), values.extend(value for _, value in pairs))
              parser.handle_data = texts.append
              parser.feed(render(author, website, body))
              parser.close()
              return " ".join(tags), values, "".join(texts)
      modules:
        body:
          weight: 0.3
          assert: >-
            py('parsed(body="<i>a</i> &lt; **<u>b**\\nc")')
            == ["article h3 p strong br", ["Guest"], "Guest<i>a</i> &lt; <u>bc"]
        author:
          weight: 0.25
          assert: py('parsed(author="<i>" + QUOTE + " id=x")') == ["article h3 p", ["<i>\" id=x"], "<i>\" id=xHi"]
        link-address:
          weight: 0.2
          assert: >-
            py('parsed(website="https://a.example/?b&amp;c" + QUOTE + " id=x")[1]')
            == ["Guest", "https://a.example/?b&amp;c\" id=x"]
        link-schemes:
          weight: 0.25
          assert: >-
            py('[parsed(website=url)[0] for url in ["javascript:go()//http://", "httpx:a", "//a.example", None, "HTTP://a.example"]]')
            == ["article h3 p", "article h3 p", "article h3 p", "article h3 p", "article h3 a p"]
      gates:
        caller-intact:
          assert: not file("page.py").changed
