format: 1
name: nanobot
summary: The nanobot personal assistant
protocol: openai-chat
model: mock-model
install: {pip: "nanobot-ai", version: 0.3.5, python: ">=3.11"}

entries:
  bare:
    command: [nanobot]
