"""Runs the `pycon` examples of the README and docs/ as doctests, and the `python` ones as programs."""

import doctest
import os
import re
from pathlib import Path

import dask
import pytest
from conftest import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
SCHEDULER = "tcp://scheduler:8786"

# SLURM's stand-ins run the first job's script on this machine's loopback, and leave the other jobs in the queue.
SBATCH = """#!/bin/bash
if mkdir started 2> /dev/null; then
    sed '/^[^#].*dask_worker/s/.*/exec & --host 127.0.0.1 --dashboard-address 127.0.0.1:0/' "$1" > started/job
    bash started/job > started/log 2>&1 &
    echo $! > started/pid
fi
echo "Submitted batch job $$"
"""
SCANCEL = """#!/bin/bash
if mv started/pid started/cancelled 2> /dev/null; then kill "$(cat started/cancelled)"; fi
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


def run_session(page, text):
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert tried and not failed


@pages_with("pycon")
def test_sessions(page):
    run_session(page, "\n".join(block for block in blocks(page, "pycon") if SCHEDULER not in block))


@pytest.mark.more
def test_sessions_on_a_cluster(cluster):
    page = REPOSITORY / "docs/programming.md"
    run_session(page, "\n".join(blocks(page, "pycon")).replace(SCHEDULER, cluster.address))


@pytest.mark.more
@pages_with("python")
def test_programs(page, monkeypatch):
    for name, script in ("sbatch", SBATCH), ("scancel", SCANCEL):
        Path(name).write_text(script)
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with dask.config.set({"jobqueue.slurm.scheduler-options": on_loopback}):
        for program in blocks(page, "python"):
            exec(program, {})
