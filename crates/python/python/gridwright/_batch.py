"""Batches, here or on a cluster. The jobs, rows and resuming are the Rust library's either way."""

from __future__ import annotations

import contextlib
import functools
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _cluster, _native
from ._common import Limits, Milestone, Points, points_text
from ._ctrl_c import interrupting

_LOG = logging.getLogger("gridwright")


@dataclass(frozen=True)
class Results:
    """A finished batch.

    Attributes:
        rows: A dict for each job, with the columns of `results.csv`, ready for `pandas.DataFrame`.
        summary: A table of how each algorithm did.
        histories: For each row, how its best value and bound improved.
        markdown: Success, cost, delay and time by map, number of agents and solver, as `gridwright report` prints it.
        latex: The same table for LaTeX.
    """

    rows: list[dict[str, Any]]
    summary: str
    histories: list[list[Milestone]] = field(default_factory=list, compare=False)
    markdown: str = field(default="", compare=False)
    latex: str = field(default="", compare=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 0.1 pickled no histories.
        vars(self).update({"histories": [[] for _ in state["rows"]], **state})

    def __repr__(self) -> str:
        return self.summary.rstrip()


def batch(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str] = "results",
    *,
    agents: Iterable[int] = (),
    algorithms: str | Iterable[str] = "auto",
    solvers: Mapping[str, str] | None = None,
    seeds: Iterable[int] = (0,),
    points: Points = "contest",
    objective: str = "makespan",
    steps: int = 100,
    moves: str = "turning",
    step_time: float | None = None,
    improve: bool = False,
    gap: float = 0,
    time_limit: float | None = None,
    node_limit: int | None = None,
    memory_limit: int | None = None,
    threads: int | None = None,
    shard: tuple[int, int] = (0, 1),
    plot: str | os.PathLike[str] | None = None,
    plots: str | os.PathLike[str] | None = None,
    tracker: str | os.PathLike[str] | None = None,
    cluster: _cluster.Where | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Results:
    """Runs every instance by every algorithm and seed, as `gridwright batch` does.

    Each job's row is written as it ends. Stopped in any way and called again, it runs only the rest.

    Args:
        paths: Games, files of ghosts cases, MovingAI scenarios and maps, or folders of them.
        output: The folder for `results.csv` and each instance's best plan.
        agents: Agent counts for each scenario: all its agents by default.
        algorithms: Each puzzle runs those that it has.
        solvers: Other programs to run too: each name with the template of its command, as for `batch --solver`.
        seeds: A job for each.
        points: The towns' point table.
        objective: One of `ghosts.OBJECTIVES`.
        steps: How many steps to run each lifelong problem for.
        moves: How its robots move: `turning` or `plain`.
        step_time: Seconds for one of those steps: by default its share of a `time_limit`, or 0.1.
        improve: Starts each job from its instance's kept plan.
        gap: Ends a job once its plan is proved to be within this many per cent of the best.
        time_limit: Seconds for one job: 10 by default, unless there is a node limit.
        node_limit: Work for one job, under which the rows repeat exactly, times aside.
        memory_limit: Bytes for one job: its share of half of the machine's, or the worker's, by default.
        threads: Without a cluster, the jobs to run at once: one a core by default.
        shard: `(i, n)` runs one of `n` shares of the jobs.
        plot: An SVG file for the jobs proved against time.
        plots: A folder for that, success and cost against agents, and cost against time.
        tracker: A CSV file for the scenarios' best plans and bounds, as one submission to the MAPF tracker.
        cluster: A Dask scheduler's address, client or cluster. Its workers need gridwright, but no files.
        progress: Called now and then with the number of jobs done, and of all.
    """
    jobs = {
        "paths": [paths] if isinstance(paths, str | os.PathLike) else list(paths),
        "agents": list(agents),
        "algorithms": algorithms.split(",") if isinstance(algorithms, str) else list(algorithms),
        "solvers": list((solvers or {}).items()),
        "seeds": list(seeds),
        "points": points_text(points),
        "objective": objective,
        "steps": steps,
        "moves": moves,
        "step_time": step_time,
        "improve": improve,
        "shard": shard,
    }
    limits = Limits(time_limit, node_limit, memory_limit, threads, 0, gap)
    with interrupting(), contextlib.closing(_native.Run(Path(output), jobs, limits)) as run:
        total = run.job_count()
        earlier = total - len(run.pending())

        def tell(ended: int) -> None:
            if progress:
                progress(earlier + ended, total)

        def draw() -> None:
            if plot is not None:
                run.plot(Path(plot))
            if plots is not None:
                run.plots(Path(plots))

        draw()  # Shows at once if the file cannot be written.
        try:
            if cluster is None:
                run.execute(tell)
            else:
                _execute_on(cluster, run, tell)
            if tracker is not None:
                run.write_submission(Path(tracker))
        finally:
            for remark in run.take_remarks():
                _LOG.warning(remark)
        draw()
        histories = [[Milestone(*milestone) for milestone in history] for history in run.histories()]
        summary, markdown, latex = run.tables()
        return Results(json.loads(run.rows()), summary, histories, markdown, latex)


def _execute_on(cluster: _cluster.Where, run: _native.Run, tell: Callable[[int], None]) -> None:
    calls = ((job, functools.partial(_perform, run.task(job))) for job in run.pending())
    with contextlib.closing(_cluster.run(cluster, calls)) as reports:
        for ended, (job, report) in enumerate(reports, 1):
            run.record(job, report)
            tell(ended)
    run.export()


def _perform(task: bytes) -> bytes:
    return _native.perform(task, _cluster.memory_share())
