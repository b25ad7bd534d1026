"""Small profiles for tests, and a place for their runs that needs no sandbox."""

import textwrap

from bench.harnesses.harness import open_harness
from bench.harnesses.launch import LaunchContext

DIRS = {name: f"/s/{name}" for name in ("workspace", "home", "outside", "bin", "out", "harness")}
LAUNCH_CONTEXT = LaunchContext(DIRS, "http://127.0.0.1:9", "/usr/bin:/bin", True, {})
HEADLESS = 'entries: {headless: {command: [agent, "{{ args }}", [--, "{{ prompt }}"]]}}\n'


def write_profile(folder, text="", name="agent"):
    """Adds the keys that every profile needs, unless the text has them."""
    text = textwrap.dedent(text).lstrip("\n") + "\n"
    if "extends:" not in text:
        text += ("" if "protocol:" in text else "protocol: openai-chat\n") + ("" if "entries:" in text else HEADLESS)
    path = folder / f"{name}.yaml"
    path.write_text(text)
    return path


def harness_from(folder, text="", **options):
    return open_harness(str(write_profile(folder, text)), **options)
