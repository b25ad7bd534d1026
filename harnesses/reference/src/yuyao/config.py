"""Settings: the defaults, then `$YUYAO_HOME/config.json`, then what the caller passes.

A broken file or value gives a warning and never stops start-up.
"""

import os
from pathlib import Path

from .data import Object, read_object
from .errors import Failure, warn

KEY_VARIABLE = "D2A_MODEL_API_KEY"

# Times are in seconds. For the limits under `agent`, 0 means none.
DEFAULTS: Object = {
    "agent.mode": "ask",
    "agent.max_steps": 200,
    "agent.max_tokens": 0,
    "permissions.allow": [],
    "permissions.deny": [],
    "permissions.folders": [],
    "network.allow": False,
    "model.name": "",
    "model.base_url": "",
    "model.ca_file": "",
    "model.stream": True,
    "model.output_schema": {},
    "model.retries": 3,
    "model.stream_timeout": 120.0,
    "model.context_window": 128_000,
    "shell.timeout": 120.0,
    "hooks": {},
    "mcp.servers": {},
    "subagents": {},
}


def home() -> Path:
    return Path(os.environ.get("YUYAO_HOME") or Path.home() / ".yuyao")


def load_settings(overrides: Object | None = None) -> Object:
    """An override of None is no override. Lists of rules add up, so that a flag cannot drop a saved deny rule."""
    settings = DEFAULTS | _saved()
    environment = {"model.name": os.getenv("D2A_MODEL_NAME"), "model.base_url": os.getenv("D2A_MODEL_BASE_URL")}
    for key, value in [*environment.items(), *(overrides or {}).items()]:
        if value is not None:
            settings[key] = [*settings[key], *value] if key.startswith("permissions.") else value
    return settings


def _saved() -> Object:
    path = home() / "config.json"
    try:
        saved = read_object(path) if path.exists() else {}
    except Failure as problem:
        warn(f"{problem}; using the default settings")
        return {}
    for key in saved.keys() & DEFAULTS.keys():
        if not _fits(saved[key], DEFAULTS[key]):
            warn(f"{path}: {key} should look like {DEFAULTS[key]!r}; using that")
            del saved[key]
    return saved


def _fits(value: object, default: object) -> bool:
    if type(default) in (int, float):
        return isinstance(value, int | float) and not isinstance(value, bool) and value >= 0
    return type(value) is type(default)
