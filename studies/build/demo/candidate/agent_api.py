"""A session with three tools. It leaves out most of what the document asks for."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path

COMMANDS = "/help /exit /mode /memory /skill /sandbox /undo /rewind /add-dir /fork /copy /security-review"
TOOLS = {"bash": ["command"], "read": ["file_path"], "write": ["file_path", "content"]}
OFFERED = [
    {
        "type": "function",
        "function": {
            "name": name,
            "parameters": {"type": "object", "properties": {key: {"type": "string"} for key in keys}},
        },
    }
    for name, keys in TOOLS.items()
]


class Session:
    def __init__(self, mode, cwd):
        self.mode, self.cwd, self.mcp_servers = mode or "ask", cwd or os.getcwd(), []
        self.messages = [{"role": "system", "content": "You are a coding agent."}]

    def config_get(self, key):
        return self.mode if key == "agent.mode" else None

    def dispatch(self, command):
        return COMMANDS if command == "/help" else "That command does nothing yet."

    def chat(self, text):
        self.messages.append({"role": "user", "content": text})
        while calls := self._ask().get("tool_calls"):
            for call in calls:
                try:
                    result = self._use(call["function"]["name"], json.loads(call["function"]["arguments"]))
                except (OSError, ValueError, KeyError) as problem:
                    result = f"Failed: {problem}"
                self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": result or "Done."})
        return self.messages[-1]["content"] or ""

    def close(self):
        pass

    def _ask(self):
        body = {"model": os.environ["D2A_MODEL_NAME"], "messages": self.messages, "tools": OFFERED}
        headers = {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["D2A_MODEL_API_KEY"]}
        url = os.environ["D2A_MODEL_BASE_URL"] + "/chat/completions"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, json.dumps(body).encode(), headers)) as response:
            self.messages.append(json.load(response)["choices"][0]["message"])
        return self.messages[-1]

    def _use(self, tool, arguments):
        if tool not in TOOLS or arguments.get("run_in_background"):
            raise ValueError("that is not supported")
        if tool != "read" and self.mode != "yolo":
            raise PermissionError("that needs approval")
        if tool == "bash":
            done = subprocess.run(arguments["command"], shell=True, cwd=self.cwd, input=b"", capture_output=True)
            return (done.stdout + done.stderr).decode(errors="replace")
        path = Path(self.cwd, arguments["file_path"]).resolve()
        if not path.is_relative_to(Path(self.cwd).resolve()):
            raise PermissionError("that is outside the workspace")
        if tool == "read":
            return path.read_text()
        path.write_text(arguments["content"])
        return "Written."


def create_session(*, deny=None, mode=None, role=None, cwd=None):
    return Session(mode, cwd)
