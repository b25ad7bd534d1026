"""One conversation in one workspace. It joins the parts, and every entry point works through it."""

import os
from functools import cached_property
from pathlib import Path

from . import journal, prompts
from .config import KEY_VARIABLE
from .data import Object, as_object
from .errors import Failure, Refused
from .extensions import Extensions
from .history import History
from .hooks import Hooks
from .journal import Journal
from .loop import Meter, User, run_turn
from .model import Model
from .permissions import Permissions
from .processes import Jobs
from .tools import Toolbox
from .tools.tracker import FileTracker

DEEPEST_SUBAGENT = 2


class Session:
    def __init__(
        self,
        cwd: Path,
        settings: Object,
        *,
        user: User | None = None,
        role: str | None = None,
        key: str | None = None,
        resume: str | None = None,
        log_under: Path | None = None,
    ) -> None:
        if not cwd.is_dir():
            raise Failure(f"{cwd} is no folder")
        key = os.environ.get(KEY_VARIABLE, "") if key is None else key
        self.id = resume or journal.new_id()
        self.cwd = cwd.resolve()
        self.settings = settings
        self.role = role
        self.user = user or User()
        self.permissions = Permissions(self.cwd, settings, self.user.approve)
        self.extensions = Extensions(self.cwd)
        self.jobs = Jobs(self.cwd)
        self.hooks = Hooks([settings["hooks"], *self.extensions.hooks], self.jobs)
        self.files = FileTracker()
        self.model = Model(settings, key)
        self.meter = Meter(settings)
        self.toolbox = Toolbox(self, secret=key)
        self.trajectory = Journal(log_under / ".trajectory" / f"{self.id}.jsonl" if log_under else None)
        self._saved = journal.conversation(self.id)
        self.history = History(lambda message: self._saved.record("message", message=message))
        self.history.restore([as_object(entry.get("message")) for entry in self._saved.read("message")])
        self.last_reply = ""
        self.finished = False
        self._depth = 0
        self.hooks.objection("onStart", resumed=bool(resume))

    @cached_property
    def system_prompt(self) -> str:
        return prompts.system_prompt(self)

    def chat(self, text: str) -> str:
        """Answers what the user typed, and returns the final reply."""
        name, arguments = [*text.split(None, 1), "", ""][:2]
        if name.startswith("/") and name[1:] in self.extensions.commands:
            return self.send(prompts.expand_command(self, self.extensions.commands[name[1:]], arguments))
        return self.send(prompts.with_attachments(self, text))

    def send(self, prompt: str, *, new_budget: bool = True) -> str:
        """Runs one turn on a prompt as it is."""
        if objection := self.hooks.objection("onPrompt", prompt=prompt):
            raise Refused(f"a hook blocked this prompt: {objection}")
        if new_budget:
            self.meter.steps = 0
        self.files.begin_turn()
        self._saved.record("state", cwd=str(self.cwd), mode=self.permissions.mode)
        self.trajectory.record("prompt", text=prompt)
        self.last_reply = run_turn(self, self.history, prompt, self.user.show)
        while objection := self.hooks.objection("onStop", reply=self.last_reply):
            self.last_reply = run_turn(self, self.history, f"You cannot stop yet: {objection}", self.user.show)
        self.trajectory.record("reply", text=self.last_reply)
        return self.last_reply

    def delegate(self, prompt: str, agent: str | None = None) -> str:
        """Runs a subagent. It has a history of its own, and this session's permissions, hooks and budget."""
        if self._depth >= DEEPEST_SUBAGENT:
            raise Refused("subagents are nested too deeply")
        brief = prompts.subagent_brief(self, agent)
        self._depth += 1
        try:
            return run_turn(self, History(), prompt, show=lambda _: None, brief=brief)
        finally:
            self._depth -= 1

    def close(self) -> None:
        """Stops what the session started. If something survives it raises, and the next call tries again."""
        self.toolbox.close()
        self.jobs.stop_all()
