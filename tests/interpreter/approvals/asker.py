"""A terminal agent that asks before each command. Its prompt is a list of the quirks that it is to have."""

import json
import os
import subprocess
import sys
import time
import tty
import urllib.request

TOOLS = [{"type": "function", "function": {"name": "sh", "parameters": {"type": "object"}}}]


def key():
    return os.read(0, 1).decode() or sys.exit()


def allowed(command, quirks):
    if "never-asks" in quirks:
        return True
    dropped = "drops-a-key" not in quirks
    ending = "Sure? [yn]" if "other-words" in quirks else "Go on? [yn]"
    print(f"\nQuestion: {command}\n{ending} -", end="")
    while True:
        pressed = key()
        if pressed == "j":
            print("\b+", end="")
        elif not dropped:
            dropped = True
        elif "deaf" not in quirks:
            break
    if "slow" in quirks:
        time.sleep(0.3)
    if "confirms" in quirks:
        print("\nReally?", end="")
        while key() not in "\r\n":
            pass
    assert "crashes" not in quirks
    print("\nanswered")
    return pressed != "n"


def reply_to(messages):
    body = json.dumps({"model": "m", "messages": messages, "tools": TOOLS}).encode()
    request = urllib.request.Request(os.environ["MODEL_URL"], body, {"content-type": "application/json"})
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]


def work(quirks):
    messages = [{"role": "user", "content": quirks}]
    while True:
        messages.append(message := reply_to(messages))
        print(message.get("content") or "")
        if not message.get("tool_calls"):
            return
        for call in message["tool_calls"]:
            command = json.loads(call["function"]["arguments"])["command"]
            if "takes-its-time" in quirks:
                time.sleep(0.3)  # The model's text stays at the end of the screen, with no command running.
            code = subprocess.run(command, shell=True).returncode if allowed(command, quirks) else "rejected"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": str(code)})


prompt = input("> ")
tty.setcbreak(0)
work(prompt)
while key() != "\x04":
    pass
