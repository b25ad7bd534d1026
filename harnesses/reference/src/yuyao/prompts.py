"""Builds what the model is told. A file gets in only by `@path` or `@{path}`, and under the rules of `read`."""

import os
import re
import shlex

from .data import as_object, as_text
from .errors import Failure, Refused
from .tools.base import Workspace
from .tools.files import read_text
from .tools.shell import run_checked

ROLE = (
    "You are yuyao, a coding agent. Use the tools to do what the user asks, and check your work. "
    "Read a file before you change it. If an action is refused, do not look for a way around the refusal. "
    "When you are done, answer in text alone."
)
_MENTION = re.compile(r"(?<!\S)@([^\s{]\S*)")
_PLACEHOLDER = re.compile(r"\{\{args\}\}|@\{(?P<file>[^}]*)\}|!\{(?P<command>(?:[^{}]|\{\{args\}\}|\{[^{}]*\})*)\}")


def system_prompt(session: Workspace) -> str:
    """Builds the system prompt. Nothing in it changes during a session, so providers can cache it."""
    parts = [ROLE, f"The workspace is {session.cwd}."]
    if session.role:
        parts.append(f"Your role: {session.role}.")
    if session.extensions.instructions:
        parts.append(f"The project's instructions:\n{session.extensions.instructions}")
    if skills := session.extensions.skills:
        listing = "".join(f"\n- {name} ({skill.path}): {skill.description}" for name, skill in skills.items())
        parts.append(f"Skills. Read one when its description fits the task:{listing}")
    for name, agent in session.settings["subagents"].items():
        parts.append(f"You can delegate to the agent {name}: {as_text(as_object(agent).get('description'))}")
    return "\n\n".join(parts)


def subagent_brief(session: Workspace, name: str | None) -> str:
    """What a subagent's system prompt has in addition to its parent's."""
    agents = session.settings["subagents"]
    if name is not None and name not in agents:
        raise Failure(f"there is no agent {name!r}; there are: {', '.join(agents) or 'none'}")
    own = as_text(as_object(agents.get(name)).get("prompt"))
    return f"\n\nYou are a subagent. Your answer goes to the agent that gave you the task.\n\n{own}".rstrip()


def with_attachments(session: Workspace, prompt: str) -> str:
    """Adds the files that the user mentions with `@`, and the skills whose trigger the prompt holds."""
    parts = [prompt]
    for name in dict.fromkeys(mention.rstrip(".,;:!?)") for mention in _MENTION.findall(prompt)):
        if os.path.isfile(session.cwd / name):
            try:
                parts.append(f"Contents of {name}:\n{read_text(session, name)}")
            except (Refused, OSError) as problem:
                parts.append(f"{name} was not attached: {problem}")
    for name, skill in session.extensions.skills.items():
        if any(re.search(rf"\b{re.escape(trigger)}\b", prompt, re.IGNORECASE) for trigger in skill.triggers):
            parts.append(f"The skill {name}:\n{skill.body}")
    return "\n\n".join(parts)


def expand_command(session: Workspace, template: str, arguments: str) -> str:
    """Fills in a custom command's placeholders in one pass, so that inserted text is never expanded again."""
    # Files come first: one that is refused aborts the command before any shell line has run.
    files = {name: read_text(session, name) for name, _ in _PLACEHOLDER.findall(template) if name}

    def fill(found: re.Match[str]) -> str:
        if found["command"] is not None:
            return run_checked(session, _with_arguments(found["command"], arguments))
        return arguments if found["file"] is None else files.get(found["file"], "")

    return _PLACEHOLDER.sub(fill, template)


def _with_arguments(command: str, arguments: str) -> str:
    """Hands the arguments to a shell line in a variable, so that the shell never reads them as code."""
    if "{{args}}" not in command:
        return command
    return f"ARGS={shlex.quote(arguments)}; " + command.replace("{{args}}", '"$ARGS"')
