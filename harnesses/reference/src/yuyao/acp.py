"""Serves an editor over the Agent Client Protocol: JSON-RPC on stdin and stdout, one message to a line.

Requests are handled one at a time. A thread reads stdin, so that `session/cancel` can interrupt a turn.
"""

import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from .data import Object, as_list, as_object, as_text, parse_object
from .errors import Failure, LimitReached, UsageError, warn
from .loop import User
from .session import Session

NO_SUCH_METHOD, INTERNAL_ERROR = -32601, -32603
OPTIONS = {"allow_once": "once", "reject_once": "reject"}
SPEAKERS = {"user": "user_message_chunk", "assistant": "agent_message_chunk"}


class Editor(User):
    def __init__(self, opener: Callable[[Path, str | None], Callable[..., Session]]) -> None:
        self._opener = opener
        self._session: Session | None = None
        self._requests: queue.SimpleQueue[Object | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Object] = queue.SimpleQueue()
        self._cancelled = False
        self._working = False
        self._open_calls: list[str] = []
        self._questions = 0

    def serve(self) -> None:
        signal.signal(signal.SIGUSR1, self._interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            while request := self._requests.get():
                try:
                    self._post(
                        id=request["id"], result=self._handle(request["method"], as_object(request.get("params")))
                    )
                except (Failure, OSError) as problem:
                    code = NO_SUCH_METHOD if isinstance(problem, UsageError) else INTERNAL_ERROR
                    self._post(id=request["id"], error={"code": code, "message": str(problem)})
        finally:
            if self._session:
                self._session.close()

    def show(self, text: str) -> None:
        if text:
            self._update("agent_message_chunk", content={"type": "text", "text": text})

    def note(self, text: str) -> None:
        warn(text)

    def begin_call(self, call_id: str, title: str) -> None:
        self._open_calls.append(call_id)
        self._update("tool_call", toolCallId=call_id, title=title, status="in_progress")

    def end_call(self, result: str) -> None:
        status = "failed" if result.startswith("[error]") else "completed"
        content = [{"type": "content", "content": {"type": "text", "text": result}}]
        self._update("tool_call_update", toolCallId=self._open_calls.pop(), status=status, content=content)

    def approve(self, action: str) -> bool:
        self._questions += 1
        call = {"toolCallId": self._open_calls[-1] if self._open_calls else "prompt", "title": action}
        options = [{"optionId": name, "name": name.title(), "kind": kind} for kind, name in OPTIONS.items()]
        params = {"sessionId": self._session and self._session.id, "toolCall": call, "options": options}
        self._post(id=self._questions, method="session/request_permission", params=params)
        while (reply := self._replies.get()).get("id") != self._questions:
            pass  # it answers a question of a cancelled turn
        chosen = as_object(as_object(reply.get("result")).get("outcome")).get("optionId")
        return chosen == "once"

    def _handle(self, method: str, params: Object) -> Object:
        if method == "initialize":
            return {"protocolVersion": 1, "agentCapabilities": {"loadSession": True}}
        if method == "session/new":
            return {"sessionId": self._open(params, None).id}
        if method == "session/load":
            for message in self._open(params, as_text(params.get("sessionId"))).history.messages:
                if message["role"] in SPEAKERS and (text := as_text(message["content"])):
                    self._update(SPEAKERS[message["role"]], content={"type": "text", "text": text})
            return {}
        if method == "session/prompt":
            return {"stopReason": self._prompt(params)}
        raise UsageError(f"there is no method {method}")

    def _open(self, params: Object, resume: str | None) -> Session:
        if self._session:
            self._session.close()
        self._session = self._opener(Path(as_text(params.get("cwd"))), resume)(user=self)
        return self._session

    def _prompt(self, params: Object) -> str:
        if not self._session or params.get("sessionId") != self._session.id:
            raise Failure("that session is not open")
        blocks = map(as_object, as_list(params.get("prompt")))
        text = "\n".join(as_text(block.get("text") or block.get("uri")) for block in blocks)
        try:
            try:
                self._working = True
                self._interrupt()  # the cancel may have come already
                self._session.chat(text)
            finally:
                self._working = False
        except KeyboardInterrupt:
            return "cancelled"
        except LimitReached:
            return "max_turn_requests"
        finally:
            while self._open_calls:
                self.end_call("[error] the turn ended first")
        return "end_turn"

    def _interrupt(self, *_: object) -> None:
        if self._working and self._cancelled:
            self._working = False
            raise KeyboardInterrupt

    def _listen(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # signals must reach the main thread
        for line in open(0, "rb", closefd=False):  # noqa: SIM115 (a thread that holds sys.stdin would abort the exit)
            message = parse_object(line) or {}
            if message.get("method") == "session/cancel":
                self._cancel()
            elif "method" not in message:
                self._replies.put(message)
            elif "id" in message:
                self._cancelled = False
                self._requests.put(message)
        self._cancel()
        self._requests.put(None)

    def _cancel(self) -> None:
        self._cancelled = True
        os.kill(os.getpid(), signal.SIGUSR1)

    def _update(self, kind: str, **fields: object) -> None:
        params = {"sessionId": self._session and self._session.id, "update": {"sessionUpdate": kind, **fields}}
        self._post(method="session/update", params=params)

    def _post(self, **message: object) -> None:
        sys.stdout.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        sys.stdout.flush()
