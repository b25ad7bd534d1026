"""A Chat Completions endpoint on loopback that keeps its own count of what it was paid for."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bench.gateway.model import CHECK_PROMPT

PRICES = "models: {real: {input: 1000, output: 0}}\n"
"""A reply costs 1, and the answer to bench's check of the endpoint costs 0.01."""
HANG = "hang"


def say(text="Done."):
    return 200, {"role": "assistant", "content": text}


def shell(command):
    call = {"name": "sh", "arguments": json.dumps({"command": command})}
    return 200, {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": call}]}


def refuse(status, message="No.", **more):
    return status, {"error": {"message": message, **more}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        is_check = body["messages"][0]["content"] == CHECK_PROMPT
        with endpoint.lock:
            endpoint.paths.append(self.path)
            answers = endpoint.checks if is_check else endpoint.answers
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == HANG:
            endpoint.hanging.set()
            endpoint.ended.wait()
            return
        status, reply = answer
        if status == 200:
            usage = {"prompt_tokens": 10 if is_check else 1000, "completion_tokens": 1}
            with endpoint.lock:
                endpoint.paid = round(endpoint.paid + usage["prompt_tokens"] / 1000, 2)
            reply = {"choices": [{"message": reply, "delta": reply, "finish_reason": "stop"}], "usage": usage}
        streamed = status == 200 and body.get("stream")
        text = json.dumps(reply).replace("THE_PATH", self.path)
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {text}\n\ndata: [DONE]\n\n" if streamed else text).encode())

    def log_message(self, *_):
        pass


@contextmanager
def billing(*answers):
    """It gives its `answers` in order, and the last one for ever. So with its `checks`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as endpoint:
        endpoint.answers, endpoint.checks, endpoint.paths, endpoint.paid = list(answers), [say("OK")], [], 0
        endpoint.lock, endpoint.hanging, endpoint.ended = threading.Lock(), threading.Event(), threading.Event()
        endpoint.url = f"http://127.0.0.1:{endpoint.server_port}"
        threading.Thread(target=endpoint.serve_forever, args=[0.01]).start()
        try:
            yield endpoint
        finally:
            endpoint.ended.set()
            endpoint.shutdown()


def stop_when_it_hangs(process, endpoint, signal):
    """Gives what the process printed."""
    try:
        while not endpoint.hanging.wait(0.1):
            assert process.poll() is None, process.communicate()
    finally:
        process.send_signal(signal)
    return process.communicate()
