format: 1
name: hermes
summary: Nous Research's Hermes Agent
protocol: openai-chat
model: mock-model
install: {pip: "hermes-agent[mcp]", version: 0.19.0, python: ">=3.11,<3.14"}

entries:
  bare:
    command: [hermes]
