"""The pytest plugin's options. Every pytest run loads this module, so it imports the rest of bench only on demand."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bench", "scenarios for coding-agent harnesses")
    group.addoption(
        "--bench-harness",
        action="append",
        metavar="NAME|FILE",
        help="Collect bench scenarios, and run them on this harness or profile. Repeatable.",
    )
    group.addoption(
        "--bench-sandbox",
        choices=("auto", "bubblewrap", "docker", "none"),
        default="auto",
        help="The sandbox for bench scenarios. Default: auto.",
    )
    parser.addini("bench_harness", "The default for --bench-harness.", type="args")
    parser.addini("bench_paths", "The folders that hold bench scenarios. Default: those that pytest is given.", "paths")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("bench_harness") or config.getini("bench_harness"):
        from .cli.pytest_tests import ScenarioTests

        config.pluginmanager.register(ScenarioTests(config), "bench-scenarios")
