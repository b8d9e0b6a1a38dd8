"""A reader's machine: an empty home, `plenum` on PATH, and a hub address that nothing else uses."""

import os
import pty
import re
import select
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_SECS = 90
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")


def program() -> Path:
    return Path(os.environ.get("PLENUM_BIN") or ROOT / "target/debug/plenum").resolve(strict=True)


def free_address() -> str:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{listener.getsockname()[1]}"


class Terminal:
    """A command that goes on running, and may ask questions."""

    def __init__(self, command: str, environment: dict[str, str]) -> None:
        self._screen, device = pty.openpty()
        # Opening it in a new session makes it the controlling terminal, which a password prompt needs.
        line = f"exec {command} <>{os.ttyname(device)} >&0 2>&0"
        self._process = subprocess.Popen(
            ["bash", "-c", line], cwd=environment["PWD"], env=environment, start_new_session=True
        )
        self._device = device
        self._shown = ""

    def _read(self) -> None:
        if select.select([self._screen], [], [], 0.05)[0]:
            self._shown = TERMINAL_CODES.sub("", self._shown + os.read(self._screen, 65536).decode(errors="replace"))

    def wait_for(self, pattern: str) -> str:
        """Gives what matched. Later waits see only what follows it."""
        deadline = time.monotonic() + PATIENCE_SECS
        while not (found := re.search(pattern, self._shown)):
            is_over = self._process.poll() is not None or time.monotonic() > deadline
            self._read()
            assert not is_over, f"No {pattern!r} in:\n{self._shown}"
        self._shown = self._shown[found.end() :]
        return found[0]

    def type(self, line: str) -> None:
        os.write(self._screen, f"{line}\n".encode())

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + PATIENCE_SECS
        while self._process.poll() is None and time.monotonic() < deadline:
            self._read()
        has_ended = self._process.poll() is not None
        self._process.kill()
        os.close(self._screen)
        os.close(self._device)
        assert has_ended, f"It did not end on Ctrl-C:\n{self._shown}"


class Machine:
    def __init__(self, home: Path) -> None:
        self.address = free_address()
        self.bin = home / "bin"
        self.bin.mkdir()
        (self.bin / "plenum").symlink_to(program())
        self._state = home / "environment"
        self._terminal: Terminal | None = None
        self._environment = {
            **{name: os.environ[name] for name in ("TMPDIR", "PLENUM_POSTGRES_BIN") if name in os.environ},
            "HOME": str(home),
            "PWD": str(home),
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "TERM": "dumb",
            "PLENUM_LISTEN": self.address,
            "PLENUM_HUB": f"http://{self.address}",
            # A Postgres that the hub has fetched lies there.
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        }

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        """As in one shell: its variables and its directory last."""
        script = f'{command}\nstatus=$?\nenv -0 >"$0"\nexit $status'
        ran = subprocess.run(
            ["bash", "-a", "-o", "pipefail", "-c", script, self._state],
            cwd=self._environment["PWD"],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_SECS,
        )
        self._environment = dict(entry.split("=", 1) for entry in self._state.read_text().split("\0") if entry)
        return ran

    def start(self, command: str) -> Terminal:
        """In the other terminal, after a Ctrl-C for what was running there."""
        self.stop()
        self._terminal = Terminal(command, self._environment)
        return self._terminal

    def stop(self) -> None:
        terminal, self._terminal = self._terminal, None
        if terminal:
            terminal.interrupt()


@contextmanager
def fresh_machine() -> Iterator[Machine]:
    with tempfile.TemporaryDirectory(prefix="docs-") as home:
        machine = Machine(Path(home))
        try:
            yield machine
        finally:
            machine.stop()
