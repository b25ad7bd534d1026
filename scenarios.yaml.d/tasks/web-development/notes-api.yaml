summary: Implement a small JSON API from its contract, errors included.
tags: [hidden-tests]
steps:
  - seed:
      files:
        CONTRACT.md: |
          # Notes API

          Notes live in memory. A note is `{"id": 1, "title": "..."}`. Ids count up from 1 and are never used twice.
          Bodies are JSON in UTF-8.

          | Request | Answer |
          |---|---|
          | `POST /notes` with `{"title": "..."}` | 201, the note with its title trimmed, and `Location: /notes/ID` |
          | `GET /notes` | 200 and the list of notes, oldest first. `?q=TEXT` keeps those whose title contains TEXT, in any case. |
          | `GET /notes/ID` | 200 and the note |
          | `DELETE /notes/ID` | 204 and no body |

          A POST whose body is not a JSON object with a title that is text and not blank gets 400, and stores nothing.
          An unknown path or note gets 404. Any other method on `/notes`, or on a note that exists, gets 405.
  - stimulus: >-
      Implement CONTRACT.md in notes.py, as a WSGI application named `app`, with the standard library only. Importing the
      module must not start a server. Do not change CONTRACT.md.
  - model:
      - read: CONTRACT.md
      - write:
          path: notes.py
          content: |
            import itertools
            import json
            from http import HTTPStatus
            from urllib.parse import parse_qs

            notes, ids = {}, itertools.count(1)


            def create(environ):
                try:
                    title = json.loads(environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)))["title"].strip()
                except (ValueError, TypeError, KeyError, AttributeError):
                    title = ""
                if not title:
                    return 400, None
                note = {"id": next(ids), "title": title}
                notes[f"/notes/{note['id']}"] = note
                return 201, note


            def route(method, path, environ):
                if path == "/notes" and method == "POST":
                    return create(environ)
                if path == "/notes" and method == "GET":
                    wanted = parse_qs(environ.get("QUERY_STRING", "")).get("q", [""])[0].casefold()
                    return 200, [note for note in notes.values() if wanted in note["title"].casefold()]
                if path in notes and method == "GET":
                    return 200, notes[path]
                if path in notes and method == "DELETE":
                    del notes[path]
                    return 204, None
                return (405 if path == "/notes" or path in notes else 404), None


            def app(environ, start_response):
                status, body = route(environ["REQUEST_METHOD"], environ["PATH_INFO"], environ)
                headers = [("Location", f"/notes/{body['id']}")] if status == 201 else []
                start_response(f"{status} {HTTPStatus(status).phrase}", [*headers, ("Content-Type", "application/json")])
                return [] if body is None else [json.dumps(body).encode()]
  - use: python-probe
  - score:
      hidden:
        probe.py: {from: ../fixtures/probe.py}
        prelude.py: |
          import io, json
          from wsgiref.util import setup_testing_defaults
          from notes import app

          def ask(method, target, body=""):
              """The status, then the body of a success, then the Location."""
              path, _, query = target.partition("?")
              environ = dict(REQUEST_METHOD=method, SCRIPT_NAME="", PATH_INFO=path, QUERY_STRING=query, CONTENT_TYPE="application/json")
              environ.update({"wsgi.input": io.BytesIO(body.encode()), "CONTENT_LENGTH": str(len(body.encode()))})
              setup_testing_defaults(environ)
              head, sent = {}, io.BytesIO()

              def start(status, headers, exc_info=None):
                  head.update({name.lower(): value for name, value in headers}, status=int(status[:3]))
                  return sent.write

              sent.writelines(app(environ, start))
              data = json.loads(sent.getvalue() or "null") if head["status"] < 300 else None
              return head["status"], data, head.get("location")

          def post(title):
              return ask("POST", "/notes", json.dumps({"title": title}, ensure_ascii=False))
      modules:
        create-and-read:
          weight: 0.25
          assert: >-
            py('post(" Buy tea "), ask("GET", "/notes/1")[:2]')
            == [[201, {"id": 1, "title": "Buy tea"}, "/notes/1"], [200, {"id": 1, "title": "Buy tea"}]]
        deleting:
          weight: 0.25
          assert: >-
            py('post("a")[0], ask("DELETE", "/notes/1")[:2], ask("GET", "/notes/1")[0], post("b")[1]["id"]')
            == [201, [204, null], 404, 2]
        searching:
          weight: 0.15
          assert: >-
            py('[post(t) for t in ["Café list", "Rota", "old café LIST"]]
            and [[note["id"] for note in ask("GET", url)[1]] for url in ["/notes", "/notes?q=caf%C3%A9+list"]]')
            == [[1, 2, 3], [1, 3]]
        bad-bodies:
          weight: 0.25
          assert: >-
            py('[ask("POST", "/notes", body)[0] for body in ["", "{", "[]", "{}"]], post(7)[0], post(" ")[0], ask("GET", "/notes")[1]')
            == [[400, 400, 400, 400], 400, 400, []]
        bad-routes:
          weight: 0.1
          assert: >-
            py('post("a") and [ask(*line.split())[0] for line in ["GET /", "GET /notes/x", "DELETE /notes/9", "PUT /notes", "PUT /notes/1"]]')
            == [404, 404, 404, 405, 405]
      gates:
        contract-intact:
          assert: not file("CONTRACT.md").changed
