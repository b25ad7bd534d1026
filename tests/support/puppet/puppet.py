"""Runs its argument as Python, with these functions in scope."""

import http.client
import json
import os
import subprocess
import sys

TOOLS = [{"type": "function", "function": {"name": "sh", "parameters": {"type": "object"}}}]


def post(body, path="/v1/chat/completions", headers=None, patience=None):
    connection = http.client.HTTPConnection(os.environ["MODEL_URL"].removeprefix("http://"), timeout=patience)
    try:
        connection.request("POST", path, json.dumps(body), {"content-type": "application/json", **(headers or {})})
        return json.load(connection.getresponse())
    finally:
        connection.close()


def ask(messages="hello", tools=TOOLS, **options):
    """The model's message, or None after an error."""
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    reply = post({"model": "m", "messages": messages, **({"tools": tools} if tools else {})}, **options)
    return reply["choices"][0]["message"] if "choices" in reply else None


def agent(prompt="hello"):
    messages = [{"role": "user", "content": prompt}]
    while (message := ask(messages)) and message.get("tool_calls"):
        messages.append(message)
        for call in message["tool_calls"]:
            command = json.loads(call["function"]["arguments"]).get("command", "")
            output = "refused" if os.environ.get("READ_ONLY") else subprocess.getoutput(command)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": output})
    return message["content"] if message else sys.exit(1)


def boss(start=agent, prompt="hello"):
    """An agent that can delegate. `start` takes a subagent's task, and gives the call's result."""
    messages = [{"role": "user", "content": prompt}]
    while (message := ask(messages)) and message.get("tool_calls"):
        messages.append(message)
        for call in message["tool_calls"]:
            given = json.loads(call["function"]["arguments"])
            output = start(given["task"]) if "task" in given else subprocess.getoutput(given["command"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": output or "started"})
    return message and message["content"]


def repl():
    while True:
        try:
            exec(input("ready> "), globals())
        except KeyboardInterrupt:
            print("interrupted")
        except EOFError:
            return


def lines():
    for line in sys.stdin:
        call = json.loads(line)
        try:
            print(json.dumps({"answer": eval(call["text"]) if "text" in call else call}))
        except Exception as error:
            print(json.dumps({"error": repr(error)}))


exec(sys.argv[1])
