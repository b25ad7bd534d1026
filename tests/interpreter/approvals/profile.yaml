name: asker
protocol: openai-chat
root: .
env: {MODEL_URL: "{{ gateway.url }}/v1/chat/completions"}
entries:
  headless:
    command: ["true"]
  terminal:
    io: terminal
    command: &command [python3, -I, -S, -u, "{{ dirs.harness }}/asker.py"]
    ready: .
    enter_delay: 0ms
    interrupt: [{text: y}]
    approval:
      start: "Question:"
      question: 'Go on\? \[yn\] [-+]'
      once: [{text: y}]
      always: [{text: a}]
      offers_always: forever
      reject: [{text: n}]
      confirm: 'Really\?'
      probe: [{text: j}]
      interrupt: [{text: n}]
  undescribed: {io: terminal, command: *command, ready: ., enter_delay: 0ms}
modes: {unrestricted: {}, ask: {}}
tools:
  shell: {name: sh, arguments: {command: "{{ command }}"}}
timing: {settle: 100ms, never_asked: 700ms, never_answered: 2s}
