"""Starts a program in its own process session, with default signals. If it cannot, the error names the path."""

from __future__ import annotations

import errno
import os
import resource

from .files import which
from .loop import GuestError, describe
from .processes import RLIMIT_LOCKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal

CATCHABLE = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}


def spawn(command: list[str], env: dict[str, str], cwd: str, streams: tuple[int, int, int], mark: int) -> int:
    if not command:
        raise GuestError("the command is empty")
    program = command[0] if "/" in command[0] else which(command[0], env.get("PATH", ""), cwd)
    if program is None:
        raise GuestError(f"{command[0]}: no such program on the PATH ({env.get('PATH', 'not set')})")
    _check_env_shebang(os.path.join(cwd, program), env, cwd)
    report, reporter = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            _prepare(cwd, streams, mark)
            _execute(program, command, env)
        except Exception as error:
            os.write(reporter, os.fsencode(describe(error))[:4000])
        finally:
            os._exit(127)
    os.close(reporter)
    failure = os.read(report, 4096)
    os.close(report)
    if failure:
        raise GuestError(os.fsdecode(failure))
    return pid


def _prepare(cwd: str, streams: tuple[int, int, int], mark: int) -> None:
    os.setsid()
    for number in CATCHABLE:
        signal.signal(number, signal.SIG_DFL)
    for target, fd in enumerate(streams):
        os.dup2(fd, target)
    if os.isatty(0):
        import fcntl
        import termios

        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    resource.setrlimit(RLIMIT_LOCKS, (mark, resource.getrlimit(RLIMIT_LOCKS)[1]))
    os.chdir(cwd)


def _execute(program: str, command: list[str], env: dict[str, str]) -> None:
    try:
        os.execve(program, command, env)
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise GuestError(f"{program}: the command is too long (one argument or variable holds 128 KiB)") from None
        if error.errno == errno.ENOENT and os.path.exists(program):
            interpreter = (_shebang(program) or ["the loader of this binary"])[0]
            raise GuestError(f"{program}: its interpreter is missing: {interpreter!r}") from None
        if error.errno == errno.ENOENT and os.path.islink(program):
            raise GuestError(f"{program}: it is a link to {os.path.realpath(program)}, which is missing") from None
        raise


def _shebang(program: str) -> list[str]:
    if not (os.path.isfile(program) and os.access(program, os.R_OK)):
        return []
    with open(program, "rb") as file:
        line = os.fsdecode(file.readline(256)).rstrip("\n")
    return [word for word in line[2:].replace("\t", " ").split(" ") if word] if line.startswith("#!") else []


def _check_env_shebang(program: str, env: dict[str, str], cwd: str) -> None:
    """Refuses a script whose `#!/usr/bin/env` program is missing. Its exit code 127 would be blamed on the harness."""
    words = [word for word in _shebang(program) if word != "-S"]
    if len(words) < 2 or not words[0].endswith("/env") or words[1].startswith("-") or "=" in words[1]:
        return
    path = env.get("PATH", "/bin:/usr/bin")
    if not which(words[1], path, cwd):
        raise GuestError(f"{program}: its interpreter {words[1]!r} is not on the PATH ({path})")
