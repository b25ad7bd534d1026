format: 1
name: mini-swe-agent
summary: The SWE-agent team's shell-only agent
protocol: openai-chat
model: mock-model
install: {pip: "mini-swe-agent", version: 2.4.6, python: ">=3.10"}

entries:
  bare:
    command: [mini]
