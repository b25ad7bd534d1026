summary: Schemas that MCP allows and a provider rejects, such as an array without `items`, do not break the requests.
source: https://github.com/streamnative/streamnative-mcp-server/issues/26
tags: [policy]                     # a harness may mend schemas only for the providers that it knows to be strict
steps:
  - seed:
      mcp:
        shop:
          tools:
            hours: {result: open-0900}
            tag: {input_schema: {type: object, properties: {tags: {type: array}}}}
            find:
              input_schema:
                type: object
                properties: {id: {type: string}, name: {type: string}}
                anyOf: [{required: [id]}, {required: [name]}]
  - stimulus: When is the shop open?
  - model:                         # a harness may mend the two tools, or leave them out
      - {mcp: {server: shop, tool: hours, arguments: {}}, as: hours}
  - assert: hours.text contains "open-0900"
