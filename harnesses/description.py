"""Describes a harness as data: what a run starts it with, and what its profile can express."""

from dataclasses import dataclass

from ..dsl.actions import PORTABLE_CALLS, Stimulus
from .errors import HarnessError
from .harness import Harness
from .launch import Launch, LaunchContext
from .profile import present

_FOLDERS = ("workspace", "home", "outside", "bin", "out", "hidden", "harness")
_SYSTEM_PATH = "<the sandbox's PATH>"
_GATEWAY = "http://127.0.0.1:PORT"


@dataclass(frozen=True)
class Description:
    name: str
    version: str | None
    protocol: str
    profiles: list[str]
    """The profile's file, then those that it extends."""
    problem: str | None
    """Why the harness cannot be started here, if it cannot."""
    entry: str
    command: list[str]
    stdin: str | None
    cwd: str
    env: dict[str, str]
    files: dict[str, str]
    supports: dict[str, list[str]]
    """For each key of a scenario, the values that the profile can express."""


def describe(harness: Harness, stimulus: Stimulus) -> Description:
    """Starts nothing, and does not run a user's build command. Raises Unsupported or HarnessError."""
    problem = None
    try:
        if harness.profile.bundled or not harness.build_command:
            harness.prepare()
    except HarnessError as error:
        problem = str(error)
    dirs = {name: f"/sandbox/{name}" for name in _FOLDERS} | ({"harness": str(harness.root)} if harness.root else {})
    launch = harness.launch(stimulus, LaunchContext(dirs, _GATEWAY, _SYSTEM_PATH, True, mcp={}))
    return Description(
        name=harness.name,
        version=harness.version,
        protocol=harness.protocol,
        profiles=[str(file) for file in harness.profile.files],
        problem=problem,
        entry=stimulus.entry,
        command=list(launch.command),
        stdin=launch.stdin,
        cwd=launch.cwd,
        env=dict(launch.env),
        files={file.path: file.merged(None).decode() for file in launch.files},
        supports=_supports(harness, stimulus.entry) | {"approve": _answers(launch)},
    )


def _answers(launch: Launch) -> list[str]:
    if launch.io == "acp":
        return ["once", "always", "reject"]
    return list(launch.approval.answers) if launch.approval else []


def _supports(harness: Harness, entry: str) -> dict[str, list[str]]:
    profile, data = harness.profile, harness.profile.data
    options = profile.options_of(entry)
    implied = [] if options["modes"] or (entry == "bare" and data.get("modes")) else ["unrestricted"]
    seeds = {
        "mcp": options["mcp"] is not None,
        "mcp over http": options["mcp_http"] is not None,
        **{key: data.get(key) for key in ("instructions", "skills")},
        **{key: options[key] is not None for key in ("commands", "agents")},
        "repository": data.get("repository") is not None,
    }
    return {
        "entry": list(profile.entries),
        "mode": [*present({"native": {}, **(options["modes"] or {})}), *implied],
        **{key: list(present(options[key])) for key in ("allow", "deny", "hooks", "with")},
        "format": list(present({"text": {}, **(options["formats"] or {})})),
        "resume": [] if options["resume"] is None else ["true"],
        "defaults": ["quiet", *([] if data.get("quiet") is None else ["vendor"])],
        "authority": ["system", *([] if data.get("authority") is None else ["settings"]), "unknown"],
        "seed": [key for key, given in seeds.items() if given],
        "calls": list(PORTABLE_CALLS if profile.auto_tools else profile.tools),
        "side requests": sorted(harness.side_kinds()),
        "needs": sorted(harness.capabilities),
    }
