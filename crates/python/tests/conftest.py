"""Every test runs in a scratch folder with a copy of examples/. Some get a real Dask cluster on loopback."""

import contextlib
import importlib
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from distributed import Client

from gridwright import town

REPOSITORY = Path(__file__).resolve().parents[3]
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["plain", "after importing dask_jobqueue"])
def ctrl_c(request):
    """Ctrl-C as Python sets it, and as that import leaves it. A background shell would make it do nothing."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    if request.param != "plain":
        importlib.reload(importlib.import_module("dask_jobqueue.runner"))
    handler = signal.getsignal(signal.SIGINT)
    yield
    assert signal.signal(signal.SIGINT, before) is handler


@pytest.fixture
def endless_game():
    """A game that no search will settle."""
    return town.generate(size=(5, 5), queue=3000, weights=[1] * 8)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A scheduler and two workers, in a folder where the tests' relative paths lead nowhere."""
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        return processes[-1]

    def address():
        with contextlib.suppress(OSError, ValueError):
            return json.loads((home / "scheduler.json").read_text())["address"]

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        worker = ["worker", "--scheduler-file", "scheduler.json", "--nthreads", "1", "--no-nanny"]
        workers = {name: start(*worker, "--name", name, "--memory-limit", "2GiB") for name in ("one", "two")}
        with Client(wait_until(address), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield SimpleNamespace(address=address(), client=client, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()
