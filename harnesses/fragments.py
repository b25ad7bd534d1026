"""Turns a stimulus into a Launch: the command, environment and files that start the harness.

For each thing that the stimulus asks for, the profile supplies a fragment of arguments, variables and files. If it has
no such fragment, Unsupported is raised.
"""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..common.data import Data
from ..common.durations import seconds
from ..common.network import GATEWAY_HOST, PRIVATE_AUTHORITY_FILE, TRUST_VARIABLES
from ..common.text import closest, quoted
from ..dsl.actions import Send, Stimulus
from ..dsl.nodes import as_text
from .configs import SYNTAXES, ConfigFile, Syntax, combine
from .errors import HarnessError, Unsupported
from .keys import keystrokes
from .launch import FAKE_KEY, Dialog, Launch, LaunchContext, McpUrl
from .profile import Profile, Table, present
from .templates import TemplateScope, names_in

_MAX_ARGUMENT = 128 * 1024 - 1  # Linux's limit
_SIZE = (120, 40)
# Names that the scenario language defines. A profile may lack one, but it is never reported as a typo.
_PORTABLE = {
    *("unrestricted", "auto-edit", "ask", "read-only"),
    *("max_turns", "retries", "shell_timeout", "stream_timeout", "context_window"),
    *("extra_folder", "ignored_files", "output_schema", "review"),
}


@dataclass(frozen=True)
class _Choice:
    """A fragment that a stimulus needs, its name in messages, and the variables that it is rendered with."""

    what: str
    fragment: Table
    variables: Mapping[str, Data] = field(default_factory=dict[str, Data])
    asked: bool = True
    """False for a fragment that is added although the scenario did not ask for it."""
    shares_args: bool = False
    """True for hooks and trust. These may all need one flag, which a harness may refuse to get twice."""


@dataclass
class _Sum:
    """What the fragments so far add up to."""

    command: list[Data] = field(default_factory=list[Data])
    args: list[str] = field(default_factory=list[str])
    env: dict[str, str | None] = field(default_factory=dict[str, str | None])
    files: dict[str, ConfigFile] = field(default_factory=dict[str, ConfigFile])
    opening: dict[str, Data] = field(default_factory=dict[str, Data])
    shared_args: list[list[str]] = field(default_factory=list[list[str]])

    def add(self, choice: _Choice, scope: TemplateScope, launch_context: LaunchContext) -> None:
        fragment = choice.fragment
        if fragment.get("nests") and not launch_context.allows_nesting:
            raise Unsupported("the harness would start its own sandbox, which this back end cannot allow")
        self.command = fragment.get("command") or self.command
        args = scope.words(fragment.get("args"))
        if not (choice.shares_args and args in self.shared_args):
            self.args += args
        if choice.shares_args:
            self.shared_args.append(args)
        env: Table = fragment.get("env") or {}
        self.env |= {name: scope.text(value) for key, value in env.items() if (name := scope.text(key))}
        for label, call in present(fragment.get("opening")).items():
            self.opening[label] = combine(self.opening.get(label), scope.render(call))
        for written, file in present(fragment.get("files")).items():
            syntax: Syntax = next(syntax for syntax in SYNTAXES if file.get(syntax) is not None)
            path, content = scope.text(written), scope.render(file[syntax])
            if path is not None and content is not None:
                mode = int(file["mode"], 8) if "mode" in file else None
                carries = (choice.what,) if choice.asked else ()
                content = as_text(content) if syntax == "text" else content
                self._add_file(
                    ConfigFile(posixpath.normpath(launch_context.locate(path)), mode, syntax, content, carries=carries)
                )

    def _add_file(self, file: ConfigFile) -> None:
        if earlier := self.files.get(file.path):
            if earlier.syntax != file.syntax:
                raise HarnessError(f"the profile writes {file.path} both as {earlier.syntax} and as {file.syntax}")
            is_text = file.syntax == "text"
            content = f"{earlier.content}{file.content}" if is_text else combine(earlier.content, file.content)
            file = replace(
                file, content=content, mode=file.mode or earlier.mode, carries=earlier.carries + file.carries
            )
        self.files[file.path] = file


def base_scope(profile: Profile, launch_context: LaunchContext, cwd: str) -> TemplateScope:
    """The variables that every template has."""
    return TemplateScope(
        {
            "gateway": {"url": launch_context.gateway_url, "key": FAKE_KEY},
            "dirs": dict(launch_context.dirs),
            "cwd": cwd,
            "model": launch_context.model or profile.data.get("model"),
            "version": profile.version,
            "network": launch_context.has_network,
        }
    )


def assemble(profile: Profile, stimulus: Stimulus, launch_context: LaunchContext, path: Sequence[str]) -> Launch:
    """Builds the Launch. `path` goes on PATH between `dirs.bin` and the system's folders. Raises Unsupported."""
    entry = _pick(profile.entries, stimulus.entry, f"{profile.name} has no entry {quoted(stimulus.entry)}")
    io = entry.get("io", "once")
    cwd = posixpath.normpath(launch_context.locate(stimulus.cwd or "."))
    prompt = stimulus.prompt if io == "once" else None
    hosts: list[str] = profile.data.get("hosts") or []
    if stimulus.authority or (hosts and stimulus.defaults == "vendor"):
        launch_context = replace(launch_context, gateway_url=f"https://{next(iter(hosts), GATEWAY_HOST)}")
    scope = base_scope(profile, launch_context, cwd).having({"prompt": prompt, "driver": entry.get("driver")})
    scope = scope.having({"conversation": launch_context.conversation})
    if "model" in stimulus.settings:
        scope = scope.having({"model": stimulus.settings["model"]})

    total = _Sum()
    for choice in _choices(profile, entry, stimulus, launch_context, cwd):
        try:
            if choice.fragment.get("opening") and io not in ("lines", "acp"):
                raise Unsupported(f"it is an opening call, and entry {quoted(stimulus.entry)} has no driver")
            total.add(choice, scope.having(choice.variables), launch_context)
        except Unsupported as lack:
            raise Unsupported(f"{profile.name} cannot express {choice.what}: {lack}") from None
    args = [*total.args, *stimulus.args]
    command = scope.having({"args": args}).words(total.command) + ([] if "args" in names_in(total.command) else args)
    piped = scope.text(entry.get("stdin"))
    if lack := _left_over(stimulus, io, piped is not None, scope.read):
        raise Unsupported(f"entry {quoted(stimulus.entry)} of {profile.name} {lack}")

    own = {
        "HOME": launch_context.dirs["home"],
        "PATH": ":".join([launch_context.dirs["bin"], *path, launch_context.system_path]),
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        # With `authority: settings`, these variables would outrank the settings that are under test.
        **(TRUST_VARIABLES if launch_context.has_network and stimulus.authority != "settings" else {}),
    }
    env = present({**own, **total.env, **stimulus.env})
    if any("\0" in word or len(word.encode(errors="replace")) > _MAX_ARGUMENT for word in (*command, *env.values())):
        raise Unsupported("an argument or a variable cannot hold a NUL character, or more than 128 KiB")
    if not command:
        raise HarnessError(f"the command of entry {quoted(stimulus.entry)} of {profile.name} is empty")
    close = entry.get("close") or ["Ctrl+D"]
    return Launch(
        command=tuple(command),
        env=env,
        cwd=cwd,
        io=io,
        files=tuple(total.files.values()),
        stdin=stimulus.stdin if piped is None else piped,
        size=stimulus.size or _SIZE,
        opening=tuple(call for call in total.opening.values() if call is not None),
        ready=entry.get("ready"),
        busy=entry.get("busy"),
        interrupt=keystrokes(entry.get("interrupt") or []),
        submit=keystrokes(entry.get("submit") or ["Enter"]),
        close=Send("text", close) if isinstance(close, str) else Send("keys", keys=keystrokes(close)),
        enter_delay=seconds(entry.get("enter_delay", "100ms")),
        approval=_dialog(entry["approval"]) if entry.get("approval") else None,
    )


def _dialog(approval: Table) -> Dialog:
    return Dialog(
        question=approval["question"],
        start=approval.get("start"),
        answers={name: keystrokes(approval[name]) for name in ("once", "always", "reject") if approval.get(name)},
        offers_always=approval.get("offers_always"),
        confirm=approval.get("confirm"),
        probe=keystrokes(approval.get("probe") or []),
        interrupt=keystrokes(approval.get("interrupt") or []),
    )


def _choices(
    profile: Profile, entry: Table, stimulus: Stimulus, launch_context: LaunchContext, cwd: str
) -> Iterator[_Choice]:
    """The fragments that a stimulus needs, in the order of their arguments.

    `resume` is last: it may be a subcommand.
    """
    bare = stimulus.entry == "bare"
    options = profile.options_of(stimulus.entry)

    def choose(table: Table, key: str, what: str, /, **variables: Data) -> _Choice:
        where = "" if stimulus.entry == "headless" else f" on entry {quoted(stimulus.entry)}"
        return _Choice(what, _pick(table, key, f"{profile.name} has no {what}{where}"), variables)

    quiet = profile.data.get("quiet")
    if stimulus.defaults != "vendor":
        yield _Choice("this run", quiet or {}, asked=False)
    elif quiet is None:
        raise Unsupported(f"the profile of {profile.name} has no `quiet`, to say what `defaults: vendor` leaves out")
    yield _Choice("this run", {key: profile.data.get(key) for key in ("env", "files")}, asked=False)
    yield _Choice(f"entry {quoted(stimulus.entry)}", entry, asked=False)

    implied: Table = {} if options["modes"] or (bare and profile.data.get("modes")) else {"unrestricted": {}}
    modes: Table = {"native": {}, **implied, **(options["modes"] or {})}
    mode = stimulus.mode or ("native" if stimulus.resume or bare else "unrestricted")
    yield replace(choose(modes, mode, f"mode {quoted(mode)}"), asked=stimulus.mode is not None)

    for verdict, rules in (("allow", stimulus.allow), ("deny", stimulus.deny)):
        for rule in rules:
            absolute = posixpath.normpath(launch_context.locate(rule.pattern, cwd))
            what = f"`{verdict}` rule for {rule.kind}"
            choice = choose(options[verdict] or {}, rule.kind, what, pattern=rule.pattern, absolute=absolute)
            yield replace(choice, what=f"the {what} {quoted(rule.pattern)}")
    for event, command in stimulus.hooks.items():
        yield replace(choose(options["hooks"] or {}, event, f"hook {quoted(event)}", command=command), shares_args=True)
    if launch_context.has_repository and not bare:
        known = _pick(profile.data, "repository", f"the profile of {profile.name} has no `repository`")
        yield _Choice("trust in the repository", known.get("trust") or {}, shares_args=True)
    for server, address in launch_context.mcp.items():
        if isinstance(address, McpUrl):
            headers: Data = {} if address.bearer is None else {"Authorization": f"Bearer {address.bearer}"}
            yield choose(options, "mcp_http", "MCP servers over HTTP", server=server, url=address.url, headers=headers)
        else:
            yield choose(options, "mcp", "MCP servers", server=server, command=[*address])
    for name, text in launch_context.commands.items():
        yield choose(options, "commands", "slash commands of the user's own", name=name, text=text)
    for name, agent in launch_context.agents.items():
        what = "subagents of the user's own"
        yield choose(options, "agents", what, name=name, description=agent.description, text=agent.prompt)
    if stimulus.authority == "settings":
        authority = _pick(profile.data, "authority", f"{profile.name} has no setting for a certificate `authority`")
        yield _Choice("a certificate authority", authority, {"path": PRIVATE_AUTHORITY_FILE})
    formats: Table = {"text": {}, **(options["formats"] or {})}
    yield replace(choose(formats, stimulus.format, f"format `{stimulus.format}`"), asked=stimulus.format != "text")
    settings: Table = {"model": {}, **(options["with"] or {})}
    for name, value in stimulus.settings.items():
        yield choose(settings, name, f"setting {quoted(name)}", value=value)
    if stimulus.resume:
        yield choose({"resume": options["resume"]}, "resume", "`resume`")


def _pick(table: Table, key: str, lack: str) -> Table:
    if table.get(key) is None:
        guess = None if key in _PORTABLE else closest(key, present(table))
        raise Unsupported(f"{lack}; did you mean {quoted(guess)}?" if guess else lack)
    return table[key]


def _left_over(stimulus: Stimulus, io: str, pipes: bool, read: set[str]) -> str | None:
    """Says which part of the stimulus this entry cannot take, if any."""
    has_stdin = stimulus.stdin is not None or stimulus.stdin_open
    if io == "once" and stimulus.prompt is not None and "prompt" not in read:
        return "takes no prompt"
    if has_stdin and io != "once":
        return "takes no `stdin`; use `send`"
    if has_stdin and pipes:
        return "uses stdin itself, so it takes no `stdin`"
    if stimulus.size and io != "terminal":
        return "has no terminal, so it takes no `size`"
    if "model" in stimulus.settings and "model" not in read:
        return "has no setting `model`"
    return None
