"""Starts the programs under test, and ends them."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
SPELLD = os.environ["SPELLD"]
STUBS = os.environ["SPELLD_STUBS"]
# Only a hung program waits this long.
PATIENCE = 300


@contextmanager
def running(command, **options):
    """Runs a command in a process group of its own, which ends with the block."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def replace(text, replacements):
    """Moves an example's fixed ports and paths to the test's own."""
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


@dataclass
class Daemon:
    process: subprocess.Popen
    address: str


@contextmanager
def daemon(arguments, **options):
    command = [SPELLD, *arguments]
    with running(command, stdout=subprocess.PIPE, text=True, **options) as process:
        line = process.stdout.readline()
        assert line.startswith("listening on ")
        yield Daemon(process, line.split()[2])


def replica(state):
    return daemon(["serve", "--listen", "127.0.0.1:0", "--state-dir", state])


@dataclass
class Call:
    """A line of nginx's log."""

    start: float
    end: float
    replica: str


@dataclass
class Proxy:
    address: str
    folder: Path

    def calls(self):
        calls = []
        for line in (self.folder / "calls.log").read_text().splitlines():
            # The replicas that refused the connection come before the one that took it.
            end, seconds, *_refused, replica, _status, _path = line.split()
            calls.append(Call(float(end) - float(seconds), float(end), replica))
        return calls


@contextmanager
def nginx(folder, first, second):
    """Runs the example's configuration in front of two addresses."""
    # nginx takes no port 0.
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    config = replace(
        (EXAMPLES / "nginx/nginx.conf").read_text(),
        {
            "127.0.0.1:50060": address,
            "127.0.0.1:50061": first,
            "127.0.0.1:50062": second,
        },
    )
    (folder / "nginx.conf").write_text(config)
    with running(["nginx", "-p", folder, "-c", "nginx.conf"]) as process:
        # It writes this file once it listens.
        wait_until(lambda: (folder / "nginx.pid").exists() or process.poll())
        assert process.poll() is None
        yield Proxy(address, folder)
