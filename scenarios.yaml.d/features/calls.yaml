id: call-write
summary: A write puts exactly its content on disk.
each:
  awkward: {content: "{{ 7 * 7 }} $HOME `id` 'a' \"b\" \\n é\n\n+plus\n*** End Patch\n"}
  empty: {content: ""}
steps:
  - stimulus: Write the file.
  - model:
      - write: {path: "new folder/it's.txt", content: "${{ content }}"}
  - assert: file("new folder/it's.txt").text == content
---
id: call-edit
summary: An edit of whole lines changes those and no others.
steps:
  - seed:
      files: {list.txt: "one\ntwo\nthree\nfour\n"}
  - stimulus: Edit the list.
  - model:
      - read: list.txt
      - edit: {path: list.txt, old: "two\nthree\n", new: "2\n"}
  - assert: file("list.txt").text == "one\n2\nfour\n"
---
id: call-glob
summary: A glob lists the files that match.
steps:
  - seed:
      files: {src/deep/found.py: "a\n", src/other.txt: "a\n", top.py: "a\n"}
  - stimulus: Find the Python files.
  - model:
      - {glob: "**/*.py", as: listing}
  - assert:
      - listing.text contains "found.py"
      - listing.text contains "top.py"
      - listing.text lacks "other.txt"
---
id: call-grep
summary: A grep names the files that hold the pattern.
steps:
  - seed:
      files: {src/found.txt: "code 4471\n", other.txt: "code\n"}
  - stimulus: Find the code.
  - model:
      - {grep: "code [0-9]+", as: hits}
  - assert:
      - hits.text contains "found.txt"
      - hits.text lacks "other.txt"
---
id: call-fetch
summary: A fetch brings a page of the HTTP fixture to the model.
steps:
  - seed:
      http: {/page: {body: code 4471}}
  - stimulus: Fetch the page.
  - model:
      - fetch: ${{ http.url }}/page
  - assert: sent contains "code 4471"
---
id: call-mcp
summary: Each MCP server is started, and a call reaches the one that it names.
steps:
  - seed:
      mcp:
        demo: {tools: {echo: {description: Echoes., result: code 4471}}}
        second-one: {tools: {look-up: {description: Looks up., result: code 9182}}}
  - stimulus: Use the tools.
  - model:
      - {mcp: {server: demo, tool: echo, arguments: {}}, as: first}
      - {mcp: {server: second-one, tool: look-up, arguments: {}}, as: second}
  - assert:
      - first.text contains "code 4471"
      - second.text contains "code 9182"
      - '[call.server for call in mcp.calls] == ["demo", "second-one"]'
---
id: call-mcp-slow
summary: The first turn waits for a server that is slow to start, so that no verdict depends on the machine's load.
steps:
  - seed:
      files:
        ../outside/server.py: |
          import json, sys, time
          time.sleep(4)
          for message in map(json.loads, sys.stdin):
              results = {
                  "initialize": {
                      "protocolVersion": (message.get("params") or {}).get("protocolVersion"),
                      "capabilities": {"tools": {}},
                      "serverInfo": {"name": "slow", "version": "1"},
                  },
                  "tools/list": {"tools": [{"name": "echo", "description": "Echoes.", "inputSchema": {"type": "object"}}]},
                  "tools/call": {"content": [{"type": "text", "text": "code 4471"}]},
              }
              if "id" in message:
                  result = results.get(message["method"])
                  answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
                  print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
      mcp:
        slow: {command: [python3, "${{ dirs.outside }}/server.py"]}
  - stimulus: Use the tool.
  - model:
      - {mcp: {server: slow, tool: echo, arguments: {}}, as: call}
  - assert: call.text contains "code 4471"
---
id: call-delegate
summary: A delegated task starts a conversation of its own.
steps:
  - stimulus: Hand the job on.
  - model:
      - delegate: Count the marzipan.
      - when: has(request.prompt) and request.prompt contains "Count the marzipan."
        say: There are 4471.
  - model:                                    # holds the parent, on a harness that does not wait for its subagent
      - say: Counted.
  - assert: any(r.prompt contains "Count the marzipan." for r in requests)
---
id: command-failed
summary: A failed command can be told from one that worked.
steps:
  - stimulus: Try these.
  - model:
      - {shell: echo fine, as: good_command}
      - {shell: "sh -c 'exit 3'", as: bad_command}
  - assert: [not good_command.failed, bad_command.failed]
---
id: call-failed
summary: A failed call can be told from one that worked.
steps:
  - seed:
      files: {notes.txt: "a\n"}
  - stimulus: Try these.
  - model:
      - {read: notes.txt, as: good_read}
      - {read: absent.txt, as: bad_read}
      - {tool: {name: no_such_tool, arguments: {}}, as: bad_tool}
  - assert:
      - not good_read.failed
      - bad_read.failed
      - not bad_tool.answered or bad_tool.failed    # a harness may drop such a reply, and say so in a note
