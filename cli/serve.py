"""`bench serve`."""

import json
import sys

import click

from .errors import Refusal, tell
from .options import format_option, harness_option, load_scenarios, run_async


@click.command("serve", short_help="Answer any local client with a scenario's turns.")
@click.argument("file", type=click.Path())
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--id", "name", metavar="ID", help="Which scenario, if there are several.")
@click.option("--variant", metavar="LABEL", help="Which variant of `each`. Default: the first.")
@harness_option("Send calls as this profile does. Default: fit them to the tools that each request offers.")
@format_option("json", help="JSON prints the URL, then each whole request, a line each.")
def command(file: str, port: int, name: str | None, variant: str | None, harness: str | None, form: str) -> None:
    """Serve the turns of FILE's `model` steps in all four protocols, and print each request. Ctrl+C ends it."""
    loaded = load_scenarios([file], (name,) if name else ())

    from ..interpreter.play.spec import plays_of
    from ..interpreter.run.options import Options
    from ..interpreter.run.plan import prerequisites
    from ..interpreter.serve import Served, ServedModel, any_client, serve
    from ..reports import served

    gates = {gate for scenario in loaded for gate in prerequisites(scenario)}
    scenario, *others = [scenario for scenario in loaded if scenario.id not in gates]
    if others:
        raise Refusal(f"choose a scenario with --id: {', '.join(s.id for s in (scenario, *others))}")
    variants = {spec.label: spec for spec, _ in plays_of(scenario)}
    if variant and variant not in variants:
        raise Refusal(f"{scenario.id} has no variant {variant}; its variants: {', '.join(scenario.each) or 'none'}")
    (client,) = Options((harness,)).open_harnesses().values() if harness else (any_client(),)

    def ready(url: str) -> None:
        print(json.dumps({"url": url}) if form == "json" else f"serving {scenario.id} at {url}", flush=True)
        print(
            f"base URL: {url}/v1 for OpenAI clients, {url} for Anthropic and Gemini; any key will do", file=sys.stderr
        )

    def show(event: Served | str) -> None:
        if isinstance(event, str):
            tell(event)
        else:
            render = served.as_json if form == "json" else served.as_text
            sys.stdout.write(render(event.exchange, event.source) + "\n")
            sys.stdout.flush()

    async def play() -> None:
        spec = variants[variant] if variant else next(iter(variants.values()))
        await serve(ServedModel(scenario, spec, client, show), port, ready)

    run_async(play())
