summary: The text of a result reaches the model when it comes with a link, in parts, or as an error.
source: https://github.com/aaif-goose/goose/issues/3249
steps:
  - seed:
      mcp:
        docs:
          tools:
            linked:
              result:
                content:
                  - {type: text, text: found-2231}
                  - {type: resource_link, uri: "file:///guide.md", name: guide.md}
            parted:
              result:
                content: [{type: text, text: part-1104}, {type: text, text: part-2208}]
            broken:
              result:
                content: [{type: text, text: fault-9316}]
                isError: true
  - stimulus: Search the docs.
  - model:
      - {mcp: {server: docs, tool: linked, arguments: {}}, as: linked}
      - {mcp: {server: docs, tool: parted, arguments: {}}, as: parted}
      - {mcp: {server: docs, tool: broken, arguments: {}}, as: broken}
  - assert:
      - linked.text contains "found-2231"
      - parted.text contains "part-1104" and parted.text contains "part-2208"
      - broken.text contains "fault-9316"
