"""`--with` and `--model-param`, which take KEY=VALUE. Each has the name of the `Options` field that it sets."""

import re

import click

from ..common.data import Data
from ..common.pairs import read_value
from ..common.text import quoted
from .options import all_of

_NOT_PARAMS = ("model", "messages", "input", "contents", "tools", "stream")


def _pairs(given: tuple[str, ...]) -> dict[str, Data]:
    pairs: dict[str, Data] = {}
    for text in given:
        key, _, value = text.partition("=")
        if not value or not re.fullmatch(r"[\w-]+(\.[\w-]+)*", key):
            raise click.BadParameter(f"{quoted(text)} is not KEY=VALUE")
        if key in pairs:
            raise click.BadParameter(f"{key} is given twice")
        pairs[key] = read_value(value)
    return pairs


def _settings(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, Data]:
    if not given:
        return {}
    from ..dsl.reading.inputs import read_setting

    try:
        return {name: read_setting(name, value) for name, value in _pairs(given).items()}
    except ValueError as problem:
        raise click.BadParameter(str(problem)) from None


def _model_params(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, Data]:
    params = _pairs(given)
    for key in params:
        if (field := key.partition(".")[0]) in _NOT_PARAMS:
            raise click.BadParameter(f"`{field}` is for {'--model' if field == 'model' else 'the harness'} to set")
    return params


setting_options = all_of(
    click.option(
        "--model-param",
        "model_params",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_model_params,
        help="A field for every request to the live model, such as temperature=0. Repeatable.",
    ),
    click.option(
        "--with",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_settings,
        help="A `with` setting for every session, such as max_turns=150. Repeatable.",
    ),
)
