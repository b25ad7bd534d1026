# What requests show of tools and of the prompt cache, and what errors and token counts reach a harness.
id: history-that-grows
steps:
  - stimulus: agent()
  - model: [shell: echo 1, shell: echo 2]
  - assert:
      - len(requests) == 3 and all(r.extends_previous for r in requests[1:])
      - requests[0].tool_schemas.sh.parameters.type == "object"
---
id: first-request-extends-nothing
x-expect: "fail: no main request of its agent came before this one"
steps:
  - stimulus: ask(tools=None); ask()
  - assert: all(r.extends_previous for r in requests)
---
id: history-across-runs-and-side-requests
steps:
  - stimulus: ask("one"); ask("a title", tools=None)
  - stimulus: 'ask([{"role": "user", "content": "one"}, {"role": "user", "content": "two"}]); ask("two")'
  - assert: requests[0].extends_previous and not requests[1].extends_previous
---
id: error-with-code-and-headers
steps:
  - stimulus: |
      connection = http.client.HTTPConnection(os.environ["MODEL_URL"].removeprefix("http://"))
      body = {"model": "m", "messages": [{"role": "user", "content": "hi"}], "tools": TOOLS, "stream": True}
      for _ in range(2):
          connection.request("POST", "/v1/chat/completions", json.dumps(body))
          reply = connection.getresponse()
          print(reply.status, reply.getheader("x-should-retry"), reply.getheader("retry-after-ms"), reply.read())
  - model:
      - error: {status: 429, code: insufficient_quota, headers: {x-should-retry: false, retry-after-ms: 50}}
      - {say: firstsecond, error: {status: 500, message: Broke, midway: true}}
  - assert:
      - stdout matches "429 false 50 .*insufficient_quota"
      - stdout matches "200 None None .*first.*Broke"
      - stdout lacks "second" and stdout lacks "[DONE]"
---
id: compaction-reads-what-the-turn-claimed
steps:
  - stimulus: |
      ask()
      print(post({"model": "m", "input": "hello"}, "/v1/responses/compact")["usage"]["input_tokens"])
      print(post({"model": "m", "messages": [{"role": "user", "content": "hello"}], "tools": TOOLS})["usage"]["prompt_tokens"])
  - model: [{say: Full., usage: {input: 7000, cached_input: 90000}}]
  - assert:
      - side_requests[0].kind == "compaction"
      - approx(number(split(stdout, "\n")[0]), 97000, 50)
      - number(split(stdout, "\n")[1]) < 50
---
id: rejected-request-is-not-cached
steps:
  - stimulus: |
      one = {"role": "user", "content": "one"}
      ask([one])
      ask([one, {"role": "assistant", "content": None}, one])
      ask([one, {"role": "assistant", "content": "Done."}, one])
  - assert: len(rejected) == 1 and requests[-1].extends_previous
