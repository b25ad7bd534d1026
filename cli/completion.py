"""`bench completion`, and the values that a shell is offered."""

import os
from pathlib import Path

import click
from click.shell_completion import CompletionItem, get_completion_class

_PACKAGE = Path(__file__).parent.parent


@click.command("completion", short_help="Print the script for shell completion.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]), metavar="SHELL")
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for SHELL.

    \b
    bash, zsh:  eval "$(bench completion bash)"
    fish:       bench completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    print(completer(context.find_root().command, {}, "bench", "_BENCH_COMPLETE").source())


def complete_paths(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    if not typed.startswith("@"):
        return [CompletionItem(typed, type="file")]
    packs = (f"@{path.parent.name}" for path in sorted(_PACKAGE.glob("scenarios.yaml.d/*/pack.yaml")))
    return [CompletionItem(pack) for pack in packs if pack.startswith(typed)]


def complete_harnesses(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [path.stem for path in sorted(_PACKAGE.glob("harnesses/profiles/*.yaml")) if path.stem.startswith(typed)]
    return [*map(CompletionItem, names)] if names and os.sep not in typed else [CompletionItem(typed, type="file")]
