"""A harness whose releases differ: 1 and 3 know no `--careful`, and have other names for their tools than 2."""

import json
import os
import subprocess
import sys
import urllib.request

version, prompt, *flags = sys.argv[1:]
if unknown := set(flags) - {"--no-tools", *(["--careful"] if version == "2" else [])}:
    sys.exit(f"unknown flag {unknown.pop()}")

names = [] if "--no-tools" in flags else ["sh", "helper" if version == "2" else "assistant"]
tools = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in names]
messages = [{"role": "user", "content": prompt}]
while True:
    body = json.dumps({"model": "m", "messages": messages, **({"tools": tools} if tools else {})}).encode()
    headers = {"content-type": "application/json", "authorization": f"Bearer {os.environ['KEY']}"}
    reply = json.load(urllib.request.urlopen(urllib.request.Request(os.environ["URL"], body, headers)))
    messages.append(message := reply["choices"][0]["message"])
    if not message.get("tool_calls"):
        print(message["content"])
        break
    for call in message["tool_calls"]:
        name = call["function"]["name"]
        command = json.loads(call["function"]["arguments"]).get("command")
        result = "ok" if name in names else "Error: no such tool"
        if name == "sh" and name in names:
            result = f"exit {subprocess.run(command, shell=True).returncode}" if command else "Error: no command"
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
