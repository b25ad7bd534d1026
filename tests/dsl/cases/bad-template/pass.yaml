name: mine
protocol: openai-chat
entries:
  headless:
    command: [agent, "{{ prompt }}"]
