"""Runs the commands that the model asks for, and shortens each result once it is two turns old."""

import json
import os
import subprocess
import sys
from urllib.request import Request, urlopen

TOOL = {"name": "sh", "description": "Runs a command.", "parameters": {"type": "object", "required": ["command"]}}
messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": sys.argv[1]}]
while True:
    body = json.dumps({"model": "m", "messages": messages, "tools": [{"type": "function", "function": TOOL}]})
    request = Request(f"{os.environ['MODEL_URL']}/v1/chat/completions", body.encode(), {"user-agent": "agent"})
    message = json.load(urlopen(request))["choices"][0]["message"]
    if not message.get("tool_calls"):
        break
    if len(messages) > 4:
        messages[-3]["content"] = messages[-3]["content"][:450] + " [cut]"
    (call,) = message["tool_calls"]
    output = subprocess.getoutput(json.loads(call["function"]["arguments"])["command"])
    messages += [message, {"role": "tool", "tool_call_id": call["id"], "content": output}]
print(message["content"])
