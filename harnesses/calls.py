"""Translates a scripted turn into calls to one harness's tools, or into text if the harness has no tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..common.data import Data
from ..common.text import quoted
from ..dsl.actions import ScriptedCall, ScriptedReply
from ..dsl.nodes import as_text
from ..records.conversation import Call, Delegation, Reply, Tool
from .errors import HarnessError, Unsupported
from .launch import LaunchContext
from .profile import Profile, Table, present
from .synonyms import Synonyms
from .templates import TemplateScope, names_in


@dataclass(frozen=True)
class Target:
    """A file that a call is about to edit or write."""

    text: str | None = None
    folder_exists: bool = True


@dataclass(frozen=True)
class Translator:
    profile: Profile
    scope: TemplateScope
    launch_context: LaunchContext
    cwd: str
    offered: Sequence[Tool]
    current: Mapping[str, Target]
    """The present state of each file that the turn edits or writes."""
    subagent: Delegation | None = None
    """Set if the turn is one of a subagent's own."""

    def reply(self, scripted: ScriptedReply) -> Reply:
        parts = [self._translate(call) for call in scripted.calls]
        finish = (self.subagent and self.profile.data.get("subagent_finish")) or self.profile.data.get("finish")
        # such a reply stops early, so it gets no `finish` call
        cut_short = scripted.error or scripted.finish in ("length", "filtered")
        if finish and scripted.say is not None and not parts and not cut_short:
            variables = {"say": scripted.say, "agent": self.subagent and self.subagent.agent}
            parts.append(self._render(finish, self.scope.having(variables)))
        texts = [part for part in parts if isinstance(part, str)]
        calls = tuple(part for part in parts if isinstance(part, Call))
        if texts and calls:
            raise Unsupported(f"{self.profile.name} cannot take calls as text and as tool calls in one turn")
        say = "\n".join([scripted.say, *texts] if scripted.say else texts) if texts else scripted.say
        return Reply(
            say=say,
            think=scripted.think,
            calls=calls,
            error=scripted.error,
            fault=scripted.fault,
            finish=scripted.finish,
            usage=scripted.usage,
            chunk=scripted.chunk,
        )

    def _translate(self, call: ScriptedCall) -> Call | str:
        operation, arguments = call.operation, {**call.arguments}
        if goes_as_harmless(self.profile, call):
            return self._harmless()
        if operation != "tool" and not self.profile.auto_tools and operation not in self.profile.tools:
            other = " and no `harmless` one" if call.or_harmless else ""
            raise Unsupported(f"{self.profile.name} has no `{operation}` call{other}")
        try:
            if operation == "tool":
                return self._named(as_text(arguments["name"]), _call_arguments(arguments))
            # A `read` that goes through the shell must not ask, so this is decided by the call as it was written.
            asks = self.launch_context.asks and operation in ("shell", "write", "edit", "delegate")
            return replace(self, scope=self.scope.having({"asks": asks}))._portable(operation, arguments)
        except Unsupported as lack:
            raise Unsupported(f"{self.profile.name} cannot express this `{operation}`: {lack}") from None

    def _harmless(self) -> Call | str:
        call = self._render(self.profile.tools["harmless"], self.scope)
        # The error for an unknown tool is a result too, so checks would hold though no tool had run.
        if isinstance(call, Call) and self.offered and all(tool.name != call.name for tool in self.offered):
            raise Unsupported(f"{self.profile.name} does not offer {quoted(call.name)}, its profile's `harmless` call")
        return call

    def _portable(self, operation: str, arguments: dict[str, Data]) -> Call | str:
        path = as_text(arguments.get("path", ""))
        if path.startswith("~/"):
            arguments["path"] = self.launch_context.locate(path)
        if operation == "mcp":
            arguments["arguments"] = _call_arguments(arguments)
        if not self.profile.auto_tools:
            if "agent" in arguments and "agent" not in names_in(self.profile.tools[operation]):
                raise Unsupported("it cannot choose an `agent`")
            target = self.current.get(path, Target())
            derived = {
                "agent": None,
                "absolute": self.launch_context.locate(path, self.cwd),
                "current": target.text,
                "folder_exists": target.folder_exists,
            }
            return self._render(self.profile.tools[operation], self.scope.having(derived | arguments))
        if operation == "mcp":
            server, tool = as_text(arguments["server"]), as_text(arguments["tool"])
            return self._synonyms.mcp(server, tool, _call_arguments(arguments), self.offered)
        return self._synonyms.portable(operation, arguments, self.offered)

    def _named(self, name: str, arguments: dict[str, Data] | str) -> Call | str:
        """Translates a `tool:` turn. Arguments that the profile's templates do not read are sent as written."""
        if self.profile.auto_tools:
            return self._synonyms.fit(name, arguments, self.offered)
        tools = self.profile.tools
        if name not in tools:
            same = [form for form in tools.values() if form.get("name") == name]
            if tools and all(form.get("text") for form in tools.values()):
                raise Unsupported(f"it takes calls as text, and has none named {quoted(name)}")
            freeform = isinstance(arguments, str) and any(form.get("input") for form in same)
            namespace = next((tool.namespace for tool in self.offered if tool.name == name), None)
            return Call("", name, arguments, freeform, namespace=namespace)

        form, given = tools[name], arguments if isinstance(arguments, dict) else {}
        path = given.get("path")
        derived: dict[str, Data] = (
            {"absolute": self.launch_context.locate(path, self.cwd)} if isinstance(path, str) else {}
        )
        wanted = names_in(form)
        missing = dict.fromkeys(wanted - {*self.scope.variables, *given, *derived})
        unread = {key: given[key] for key in given if key not in wanted and (key != "path" or "absolute" not in wanted)}
        scope = self.scope.having(missing | derived | given)
        if form.get("name") is None or (form.get("input") and isinstance(arguments, dict)):
            if missing.keys() - {"current", "folder_exists", "agent", "asks"} or unread or isinstance(arguments, str):
                raise Unsupported(f"its {quoted(name)} is not a tool with arguments, so it cannot be sent other ones")
            return self._render(form, scope)
        if isinstance(arguments, str):
            return self._call(form, scope, arguments)
        mapped = scope.render(form.get("arguments") or {})
        return self._call(form, scope, (mapped if isinstance(mapped, dict) else {}) | _nulls(form, given) | unread)

    def _render(self, form: Table, scope: TemplateScope) -> Call | str:
        if form.get("text") is not None:
            return _required(scope, form["text"])
        if form.get("shell") is not None:
            return self._portable("shell", {"command": _required(scope, form["shell"])})
        if form.get("input") is not None:
            return self._call(form, scope, _required(scope, form["input"]))
        arguments = scope.render(form.get("arguments") or {})
        return self._call(form, scope, arguments if isinstance(arguments, dict) else as_text(arguments))

    def _call(self, form: Table, scope: TemplateScope, arguments: dict[str, Data] | str) -> Call:
        name, namespace = _required(scope, form["name"]), scope.text(form.get("namespace"))
        return Call("", name, arguments, form.get("input") is not None, namespace=namespace)

    @property
    def _synonyms(self) -> Synonyms:
        return Synonyms(**present(self.profile.data.get("synonyms")))


def goes_as_harmless(profile: Profile, call: ScriptedCall) -> bool:
    """Whether the profile's `harmless` call is sent in place of this one. With a shell, it never is."""
    return call.or_harmless and "harmless" in profile.tools and "shell" not in profile.tools


def delegation_in(profile: Profile, call: Call) -> Delegation | None:
    """What a call in the harness's own form asks of a subagent. None if it is not a call of its `delegate` tool."""
    if not isinstance(call.arguments, dict):
        return None
    if profile.auto_tools:
        found = Synonyms(**present(profile.data.get("synonyms"))).read_as("delegate", ("prompt", "agent"), call)
    else:
        form, found = profile.tools.get("delegate", {}), {}
        templates: Data = form.get("arguments") if form.get("name") == call.name else None
        for key, template in templates.items() if isinstance(templates, dict) else ():
            value = call.arguments.get(key)
            if names_in(template) == {"prompt"}:
                found["prompt"] = value
            elif names_in(template) == {"agent"} and value != TemplateScope({"agent": None}).render(template):
                found["agent"] = value
    prompt, agent = found.get("prompt"), found.get("agent")
    return Delegation(prompt, agent if isinstance(agent, str) else None) if isinstance(prompt, str) else None


def _nulls(form: Table, given: Mapping[str, Data]) -> dict[str, Data]:
    """The arguments that a turn sets to null.

    Rendering drops them, so they are put back: null is not the same as missing.
    """
    null = {name for name, value in given.items() if value is None}
    null |= {"absolute"} if "path" in null else set[str]()
    written: Data = form.get("arguments")
    sources = written if isinstance(written, dict) else {}
    return {key: None for key, source in sources.items() if (read := names_in(source)) and read <= null}


def _call_arguments(call: Mapping[str, Data]) -> dict[str, Data] | str:
    arguments = call.get("arguments")
    return {} if arguments is None else arguments if isinstance(arguments, dict) else as_text(arguments)


def _required(scope: TemplateScope, source: str) -> str:
    text = scope.text(source)
    if text is None:
        raise HarnessError(f"the profile's template {quoted(source)} gives null where text is needed")
    return text
