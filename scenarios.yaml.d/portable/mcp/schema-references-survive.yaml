summary: The model learns of a parameter that a schema gives by `$ref`, even one that refers to itself.
steps:
  - seed:
      mcp:
        shop:
          tools:
            order:
              result: order-7245
              input_schema:
                type: object
                properties: {box: {$ref: "#/$defs/Box"}}
                $defs:
                  Box: {type: object, properties: {label_4410: {type: string}, inner: {$ref: "#/$defs/Box"}}}
  - stimulus: Order the tea.
  - model:
      - {mcp: {server: shop, tool: order, arguments: {box: {inner: {}}}}, as: order}
  - assert:
      - text(requests[-1].tool_schemas) contains "label_4410"
      - order.text contains "order-7245"
      - 'mcp.calls[0].arguments == {"box": {"inner": {}}}'
