"""Gives pytest one test for each scenario and harness."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import pytest

from ..common.errors import StoreError, UsageError
from ..dsl.catalog import load
from ..dsl.diagnostics import LoadError
from ..interpreter.run.options import Options
from ..interpreter.run.plan import Job, Selection, select
from ..interpreter.run.runner import RunEvents, Runner
from ..records.receipt import Receipt
from ..reports.diagnostics import as_line, as_text
from ..reports.failure import describe
from ..reports.style import Painter, one_line
from ..sandbox import SandboxError

YAML = (".yaml", ".yml")
_ONLY_SCENARIOS = "If a file above is no scenario, name the folders that hold scenarios in the setting `bench_paths`."


class ScenarioTests:
    """The hooks. One pytest process makes one bench run, whose jobs are played as pytest asks for them."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._paths = [Path(os.path.relpath(path)) for path in config.getini("bench_paths") or _named_paths(config)]
        self._loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)  # The user's tests keep their own loop.
        self._opened = AsyncExitStack()
        self._play: Callable[[Job], Coroutine[Any, Any, Receipt]] | None = None
        self._runner: Runner | None = None
        self._jobs: dict[Path, list[Job]] | None = None
        self._notices: list[str] = []

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.suffix.lower() in YAML and any(file_path.is_relative_to(os.path.abspath(p)) for p in self._paths):
            return ScenarioFile.from_parent(parent, path=file_path, tests=self)  # pyright: ignore[reportUnknownMemberType]
        return None

    def jobs_in(self, file: Path) -> list[Job]:
        """The first call loads all scenarios, since gates cross files. If any is wrong, it alone raises."""
        if self._jobs is None:
            self._jobs = {}
            try:
                for job in self._plan():
                    self._jobs.setdefault(Path(job.scenario.span.path).resolve(), []).append(job)
            except LoadError as problem:
                lines = [*as_text(problem.diagnostics, Painter()), _ONLY_SCENARIOS]
                raise pytest.Collector.CollectError("\n".join(lines)) from None
            except UsageError as problem:
                raise pytest.Collector.CollectError(one_line(str(problem))) from None
        return self._jobs.get(file.resolve(), [])

    def _plan(self) -> list[Job]:
        catalog = load(self._paths)
        # A folder of Python tests may stand beside the scenarios' folder.
        if errors := [
            found for found in catalog.errors if found.rule != "no-scenarios" or found.span.path.endswith(YAML)
        ]:
            raise LoadError(errors)
        scenarios = select(catalog.scenarios, catalog.supporting, Selection())
        options = Options(_harnesses(self._config), sandbox=str(self._config.getoption("bench_sandbox")))
        self._runner = Runner(scenarios, options)
        return self._runner.jobs

    def play(self, job: Job) -> Receipt:
        assert self._runner
        if self._play is None:
            on_demand = self._runner.on_demand(RunEvents(self._notices.append))
            self._play = self._loop.run(self._opened.enter_async_context(on_demand))
        return self._loop.run(self._play(job))

    def failure(self, receipt: Receipt) -> str:
        folder = self._runner and self._runner.folder
        return "\n".join(describe(receipt, Painter(), folder and folder.path)).rstrip()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Places a skip in the scenario's file. pytest would name the line of bench that raised it."""
        report = yield
        if isinstance(item, ScenarioTest) and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.path), item.job.scenario.span.line, report.longrepr[2])
        return report

    def pytest_sessionfinish(self) -> None:
        if self._play:
            self._loop.run(self._opened.aclose())
        self._loop.close()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for notice in self._notices:
            terminalreporter.write_line(f"bench: {one_line(notice)}")
        if self._runner and self._runner.folder:
            terminalreporter.write_line(f"bench: stored in {one_line(str(self._runner.folder.path))}")


class ScenarioFile(pytest.File):
    def __init__(self, *, tests: ScenarioTests, **node: Any) -> None:
        super().__init__(**node)
        self._tests = tests

    def collect(self) -> Iterator[pytest.Item]:
        for job in self._tests.jobs_in(self.path):
            # Not `id[harness]`: pytest reads brackets as parameters, and `--lf` then misses the test.
            name = one_line(f"{job.key.id}@{job.key.harness}")
            yield ScenarioTest.from_parent(self, name=name, tests=self._tests, job=job)  # pyright: ignore[reportUnknownMemberType]


class ScenarioTest(pytest.Item):
    def __init__(self, *, tests: ScenarioTests, job: Job, **node: Any) -> None:
        super().__init__(**node)  # pyright: ignore[reportUnknownMemberType]
        self._tests, self.job = tests, job
        self.extra_keyword_matches |= {job.scenario.family, *job.scenario.tags}

    def runtest(self) -> None:
        for warning in self.job.scenario.warnings:
            self.warn(pytest.PytestWarning(as_line(warning)))
        try:
            receipt = self._tests.play(self.job)
        except (SandboxError, StoreError, UsageError) as problem:
            raise pytest.fail.Exception(f"ERROR {problem}", pytrace=False) from None
        verdict = receipt.result.verdict
        if verdict in ("skipped", "inconclusive"):
            pytest.skip(one_line(f"{verdict}: {receipt.result.reason}"))
        if verdict != "pass":
            headline = one_line(receipt.result.reason or verdict, 300)
            pytest.fail(f"{headline}\n\n{self._tests.failure(receipt)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.job.scenario.span.line - 1, self.name


def _named_paths(config: pytest.Config) -> list[Path]:
    paths = (config.invocation_params.dir / argument.partition("::")[0] for argument in config.args)
    return [path for path in paths if path.is_dir() or path.suffix.lower() in YAML]


def _harnesses(config: pytest.Config) -> tuple[str, ...]:
    """The harnesses to run on. A profile that the settings name is found from the settings' folder."""
    given: list[str] | None = config.getoption("bench_harness")
    folder = config.inipath.parent if config.inipath else config.rootpath
    configured: list[str] = config.getini("bench_harness")
    names = given or [os.path.relpath(folder / name) if name.endswith(YAML) else name for name in configured]
    return tuple(dict.fromkeys(names))
