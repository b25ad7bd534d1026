"""A profile together with its install: all that the interpreter knows of a harness."""

import hashlib
import json
import os
import posixpath
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..common.data import Data
from ..common.durations import seconds
from ..common.protocols import Protocol
from ..common.secret_files import find_secrets
from ..dsl.actions import ScriptedReply, Stimulus
from ..records.conversation import Call, Delegation, Reply, Request
from . import requests, roots
from .calls import Target, Translator, delegation_in
from .errors import HarnessError, Unsupported
from .fragments import assemble, base_scope
from .install import adapters_of, package_of
from .launch import Launch, LaunchContext, Timing
from .patterns import search
from .profile import BUNDLED, Profile, load_profile, present
from .programs import Exposure, expose, expose_adapter, expose_own_python, expose_project
from .templates import TemplateScope

if TYPE_CHECKING:
    from .python_project import PythonProject

_NATIVE = ("read", "write", "edit", "glob", "grep")


class Harness:
    """A harness that can be launched. Only `prepare` and the digests do I/O."""

    def __init__(self, profile: Profile, reference: str, root: Path | None, mounts: Sequence[Path]) -> None:
        data = profile.data
        self.profile = profile
        self.name = profile.name
        self.version = profile.version
        self.label = f"{self.name}@{self.version}" if reference.endswith(f"@{self.version}") else self.name
        self.protocol: Protocol = data["protocol"]
        self.timing = Timing(**{key: seconds(value) for key, value in present(data.get("timing")).items()})
        self.one_reply: bool = data.get("one_reply", False)
        tolerate: str | list[str] = data.get("tolerate", [])
        self.tolerate = (tolerate,) if isinstance(tolerate, str) else tuple(tolerate)
        self.hosts: tuple[str, ...] = tuple(data.get("hosts") or ())
        self.needs_network = bool(self.hosts) and "gateway.url" not in str(data)
        """Whether the harness has no setting for the gateway's address, and so can reach it only at its `hosts`."""
        self.package = package_of(profile)
        self.source = Path(os.path.abspath(root)) if root else Path(data["root"]) if data.get("root") else None
        """The root before any build."""
        self.root = self.source
        self.mounts: tuple[Path, ...] = ()
        """The host paths that the sandbox shows. Like `root`, this is final only after `prepare`."""
        self.bundled_reference = profile.bundled and bool(self.source and self.source.is_relative_to(BUNDLED.parent))
        self.reference = reference
        self.given_mounts = [Path(os.path.abspath(mount)) for mount in (*(data.get("mounts") or ()), *mounts)]
        self.settings: Mapping[str, Data] = {}
        """The `with` settings of every session, unless its `stimulus` has its own value."""
        self._exposure = Exposure()
        self._adapters: dict[str, Exposure] = {}
        self._lacking: dict[str, str] = {}
        """For each entry whose adapter cannot run here, the reason."""

    @cached_property
    def capabilities(self) -> frozenset[str]:
        profile = self.profile
        imitated = {name for name, call in profile.tools.items() if call.get("shell")}
        native = [name for name in _NATIVE if profile.auto_tools or name in profile.tools.keys() - imitated]
        names = [self.name, *(file.stem for file in profile.files if file.parent == BUNDLED)]
        implied = [*(f"native-{name}" for name in native), *(f"harness-{name}" for name in names)]
        implied += ["provider-hosts"] if self.hosts else []
        return frozenset([*implied, f"protocol-{self.protocol}", *(profile.data.get("capabilities") or ())])

    @cached_property
    def profile_digest(self) -> str:
        digest = hashlib.sha256()
        for file in (*self.profile.files, *self.drivers):
            digest.update(hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    def digest(self) -> str:
        """A digest of the root's files or, if there is no root, of the package and its version."""
        return self._source_digest or hashlib.sha256(json.dumps(str(self.package)).encode()).hexdigest()

    @property
    def build_command(self) -> Sequence[str]:
        return TemplateScope({"python": os.path.realpath(sys.executable)}).words(self.profile.data.get("build"))

    def python_project(self) -> "PythonProject | None":
        """What the root declares, if the profile has `python_project`. Raises HarnessError."""
        folder = self.profile.data.get("python_project")
        if folder is None or self.source is None:
            return None
        from .python_project import read_project

        return read_project(self.source / folder)

    def prepare(self) -> None:
        """Finds the install and its runtime, and builds a root that needs it. Never downloads. Raises HarnessError."""
        if self.package and not self.package.installed:
            raise HarnessError(f"{self.label} is not installed; run `bench harness install {self.reference}`")
        if self.source is None and self.profile.data.get("needs_root"):
            raise HarnessError(f"{self.name} needs the harness's folder; give it with `--harness-root DIR`")
        if self.source and not os.path.isdir(self.source):
            raise HarnessError(f"the root of {self.name}, {self.source}, is not a folder")
        if absent := next((mount for mount in self.given_mounts if not os.path.exists(mount)), None):
            raise HarnessError(f"cannot mount {absent} for {self.name}: it does not exist")
        roots.discard_old_copies()
        made: list[Path] = []
        if self.source and self.build_command:
            self.root = roots.built(self.source, self.digest(), self.build_command, self.given_mounts)
            # Show the harness a secret file that its build command wrote, such as `.env`, since it is meant for it.
            made = [path for path in find_secrets(self.root) if not path.is_symlink()]
        self._exposure = expose(self._programs(), self.package, self.profile.bundled)
        if self.profile.bundled and self.build_command:
            expose_own_python(self._exposure)
        if project := self.python_project():
            if not project.installed:
                install = ["bench", "harness", "install", self.reference, "--harness-root", str(project.source)]
                raise HarnessError(
                    f"the libraries that {project.source} declares are not installed; run `{shlex.join(install)}`"
                )
            expose_project(project, self._exposure)
        self._find_adapters()
        exposed = [mount for each in (self._exposure, *self._adapters.values()) for mount in each.mounts]
        self.mounts = tuple(dict.fromkeys([*self.given_mounts, *self.drivers, *exposed, *made]))

    def _find_adapters(self) -> None:
        """Exposes each entry's adapter. One that is missing costs only that entry."""
        for entry, adapter in adapters_of(self.profile).items():
            try:
                if not adapter.installed:
                    raise HarnessError(f"{adapter} is not installed; run `bench harness install {self.reference}`")
                self._adapters[entry] = expose_adapter(adapter, self.package)
            except HarnessError as lack:
                self._lacking[entry] = f"entry `{entry}` of {self.name} needs an adapter: {lack}"

    def launch(self, stimulus: Stimulus, launch_context: LaunchContext) -> Launch:
        """Builds the Launch, or raises Unsupported. Before `prepare`, it serves only to check the stimulus."""
        if lack := self._lacking.get(stimulus.entry):
            raise Unsupported(lack)
        stimulus = replace(stimulus, settings={**self.settings, **stimulus.settings})
        adapter = self._adapters.get(stimulus.entry, Exposure())
        launch = assemble(self.profile, stimulus, launch_context, [*adapter.path, *self._exposure.path])
        program, *rest = launch.command
        return replace(launch, command=(self._exposure.commands.get(program, program), *rest))

    def instruction_files(
        self, instructions: str | None, skills: Mapping[str, str], launch_context: LaunchContext
    ) -> dict[str, str]:
        """The files that hold the instructions and skills, as absolute path -> text. Raises Unsupported."""
        data, files = self.profile.data, dict[str, str]()
        if instructions is not None:
            if not data.get("instructions"):
                raise Unsupported(f"{self.name} has no file of `instructions`")
            files[launch_context.locate(data["instructions"])] = instructions
        for name, text in skills.items():
            if not data.get("skills"):
                raise Unsupported(f"{self.name} has no `skills`")
            files[posixpath.join(launch_context.locate(data["skills"]), name, "SKILL.md")] = text
        return files

    def reply(
        self,
        scripted: ScriptedReply,
        request: Request | None,
        launch_context: LaunchContext,
        cwd: str,
        current: Mapping[str, Target],
        subagent: Delegation | None = None,
    ) -> Reply:
        """Translates a turn into this harness's tool calls, with empty call ids. Raises Unsupported.

        The scripted calls come first, in order, unless the harness takes calls as text. The profile's `finish` call may
        follow. `current` has the present state of each file to change. `request` is None during preflight.
        """
        scope = base_scope(self.profile, launch_context, cwd)
        return Translator(
            self.profile,
            scope,
            launch_context,
            cwd,
            offered=request.tools if request else (),
            current=current,
            subagent=subagent,
        ).reply(scripted)

    def delegation_in(self, call: Call) -> Delegation | None:
        return delegation_in(self.profile, call)

    def kind_of(self, request: Request) -> str:
        """`main`, or one of `side_kinds`."""
        return requests.kind_of(self.profile, request)

    def side_kinds(self) -> frozenset[str]:
        return frozenset(present(self.profile.data.get("side_requests")))

    def side_reply(self, kind: str, request: Request) -> Reply:
        return requests.side_reply(self.profile, kind, request)

    def prompt_of(self, request: Request) -> str | None:
        return requests.prompt_of(self.profile, request)

    def failed(self, result_text: str) -> bool | None:
        """Whether a tool's result matches the profile's `failure` pattern. None if the profile has no such pattern."""
        pattern = self.profile.data.get("failure")
        return None if pattern is None else search(pattern, result_text)

    def hides_failure(self, operation: str, tool_name: str) -> bool:
        """Whether this call may fail with no sign in its result. A `tool` turn is known by its tool's name."""
        hidden: list[str] = self.profile.data.get("failure_hidden") or []
        tools: dict[str, dict[str, str] | None] = self.profile.data.get("tools") or {}
        names = [tool.get("name") for each in hidden if (tool := tools.get(each))]
        return operation in hidden or (operation == "tool" and tool_name in names)

    def owns(self, workspace_path: str) -> bool:
        """Whether this relative path is one of the harness's own files."""
        patterns: list[str] = self.profile.data.get("owns") or []
        return any(fnmatchcase(workspace_path, own.rstrip("/") + inside) for own in patterns for inside in ("", "/*"))

    @cached_property
    def _source_digest(self) -> str | None:
        return roots.digest_of(self.source) if self.source else None

    @property
    def drivers(self) -> list[Path]:
        return [Path(entry["driver"]) for entry in self.profile.entries.values() if entry.get("driver")]

    def _programs(self) -> list[str]:
        """The first word of each entry's command, unless it starts an adapter.

        The sandbox's folders get relative paths, as they are not on the host.
        """
        dirs = {name: f"./{name}" for name in ("workspace", "home", "outside", "bin", "out")}
        launch_context = LaunchContext(dirs | {"harness": str(self.root or "./harness")}, "", "", True, mcp={})
        scope = base_scope(self.profile, launch_context, ".").having({"prompt": None, "args": []})
        entries = [entry for entry in self.profile.entries.values() if not entry.get("adapter")]
        firsts = (scope.having({"driver": entry.get("driver")}).words(entry["command"][:1])[:1] for entry in entries)
        return [word for first in firsts for word in first]


def open_harness(reference: str, root: Path | None = None, mounts: Sequence[Path] = ()) -> Harness:
    """Opens a harness by `NAME`, `NAME@VERSION` or a profile's path.

    Raises LoadError for a bad file, and HarnessError for an unknown name.
    """
    return Harness(load_profile(reference), reference, root, mounts)
