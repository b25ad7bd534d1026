format: 1
name: aider
summary: The aider pair programmer
protocol: openai-chat
model: mock-model
install: {pip: "aider-chat", version: 0.86.2, python: ">=3.10,<3.13"}

entries:
  bare:
    command: [aider]
