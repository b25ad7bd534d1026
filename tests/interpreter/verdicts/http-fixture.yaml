id: replies-come-in-order-and-the-last-repeats
steps:
  - seed: {http: {/a: [{status: 503}, {body: one}, {body: two}], /b: {body: other}}}
  - stimulus: |
      connection = http.client.HTTPConnection("${{ http.url }}"[7:])
      for path in ("/a", "/b", "/a?page=2", "/a", "/a"):
          connection.request("POST", path, json.dumps({"path": path}))
          reply = connection.getresponse()
          print(reply.status, reply.read().decode(), end=";")
  - assert:
      - stdout == "503 ;200 other;200 one;200 two;200 two;"
      - http.requests[1].json.path == "/b" and http.requests[0].body contains "/a"
---
id: body-that-could-not-be-read
x-expect: "fail: could not read this request's body"
steps:
  - seed: {http: {/a: {body: tea}}}
  - stimulus: |
      connection = http.client.HTTPConnection("${{ http.url }}"[7:])
      connection.request("POST", "/a", "secret", {"Content-Encoding": "br"})
      connection.getresponse()
  - assert: http.requests[0].body lacks "secret"
