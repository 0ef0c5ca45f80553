"""Lifelong path finding: a robot that reaches its goal is given another, and a planner chooses one step at a time.

This module needs NumPy. A cell is `(row, column)`, counted from 0, and the cells of a fleet are an array with a row
for each robot. A heading is 0 for east, 1 for south, 2 for west and 3 for north; south is the next row.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._common import Limits

__all__ = ["ACTIONS", "NO_GOAL", "Planner", "Problem", "Simulation", "Summary", "generate", "read"]

Moves: TypeAlias = Literal["turning", "plain"]
Integers: TypeAlias = NDArray[np.int64]

Floor: TypeAlias = Iterable[str | Iterable[object]]
"""Rows, each a string of a map's marks (`.` open, `@` wall, `>v<^` one-way), or numbers that are nonzero for wall."""

ACTIONS: dict[Moves, tuple[str, ...]] = {
    "turning": ("wait", "forward", "clockwise", "anticlockwise"),
    "plain": ("wait", "up", "down", "left", "right"),
}
"""What each action's number means. Those of plain moves are POGEMA's."""

NO_GOAL = (-1, -1)
"""The goal of a robot that has none. It only keeps out of the way."""


class Problem:
    """A floor, each robot's start, and the list of tasks from which goals are dealt to the robots in turn."""

    def __init__(self, floor: Floor, starts: ArrayLike, tasks: ArrayLike) -> None:
        self._native = _native.LifelongProblem(_rows(floor), _cells(starts), _cells(tasks))

    @classmethod
    def _of(cls, native: _native.LifelongProblem) -> Problem:
        problem = cls.__new__(cls)
        problem._native = native
        return problem

    def __reduce__(self) -> tuple[type[Problem], tuple[list[str], Integers, Integers]]:
        return Problem, (self.floor, self.starts, self.tasks)

    @property
    def floor(self) -> list[str]:
        """The map's rows."""
        return self._native.floor()

    @property
    def starts(self) -> Integers:
        """Each robot's first cell. All face east."""
        return np.array(self._native.starts())

    @property
    def tasks(self) -> Integers:
        """The goals. Of N robots, robot i gets task i, then task i + N, and so on round the list."""
        return np.array(self._native.tasks())


def read(path: str | os.PathLike[str]) -> Problem:
    """Reads a problem's JSON file, in the format of the League of Robot Runners of 2023."""
    return Problem._of(_native.LifelongProblem.read(path))


def generate(shape: str, rows: int, columns: int, agents: int, *, seed: int = 0) -> Problem:
    """A random problem, with 200 tasks for each robot. `shape` is `warehouse`, `rooms`, `scattered` or `empty`."""
    return Problem._of(_native.LifelongProblem.generate(shape, rows, columns, agents, 200 * agents, seed))


class Planner:
    """Chooses a fleet's steps. It first lays out lanes, which takes up to 200 times the limit of a step.

    Args:
        floor: The map.
        cells: Where the robots stand at first.
        goals: Their first goals, from which it judges where traffic will go.
        moves: Whether robots take a step to turn, or go to any side.
        keep_gap: Whether it is forbidden to enter a cell that another robot is leaving.
        algorithm: `auto`, or `pibt` as a floor to compare with.
        step_time: Seconds for one step: 0.1 by default, unless there is a node limit.
        node_limit: Work for one step, under which the steps repeat exactly.
        memory_limit: Bytes for the tables of distances: half of the machine's by default.
        threads: All cores by default.
        seed: Seeds the planner's random choices.

    Attributes:
        seconds: How long the last step took to plan.
    """

    def __init__(
        self,
        floor: Floor,
        cells: ArrayLike,
        goals: ArrayLike,
        *,
        moves: Moves = "turning",
        keep_gap: bool = False,
        algorithm: str = "auto",
        step_time: float | None = None,
        node_limit: int | None = None,
        memory_limit: int | None = None,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        limits = Limits(step_time, node_limit, memory_limit, threads, seed, gap=0)
        self._native = _native.LifelongPlanner(_rows(floor), _fleet(cells, goals), moves, keep_gap, algorithm, limits)
        self._turns = moves == "turning"
        self.seconds = 0.0

    def step(
        self,
        cells: ArrayLike,
        goals: ArrayLike,
        headings: ArrayLike | None = None,
        *,
        broken: ArrayLike | None = None,
        closed: ArrayLike = (),
    ) -> Integers:
        """A legal action for each robot, numbered as in `ACTIONS`.

        The robots need not be where the last step would have put them, nor as many.

        Args:
            cells: Where each robot stands.
            goals: Each robot's goal, or `NO_GOAL`. Robots may share one.
            headings: Which way each robot faces. Plain moves need none.
            broken: For each robot, whether it cannot act.
            closed: Cells that nobody may enter.
        """
        if headings is None and self._turns:
            raise ValueError('robots that turn need their headings; for those that do not, pass moves="plain"')
        actions, self.seconds = self._native.step(_fleet(cells, goals, headings, broken), _cells(closed))
        return np.array(actions, dtype=np.int64)


@dataclass(frozen=True)
class Summary:
    """The figures of a run.

    Attributes:
        steps: The steps taken.
        goals: The goals reached.
        throughput: The goals reached in a step, on average.
        throughput_alone: What that would be if no robot hindered another. It is an estimate, and no bound.
        longest_trip: The most steps that a robot spent on one goal, reached or not.
        idle_agents: The robots that reached no goal in the second half of the run.
        slowest_step: The most seconds that a step took to plan.
    """

    steps: int
    goals: int
    throughput: float
    throughput_alone: float
    longest_trip: int
    idle_agents: int
    slowest_step: float


class Simulation:
    """Carries out a problem's steps by the rules, and shows each robot its next goal when it has reached the last."""

    def __init__(self, problem: Problem, *, moves: Moves = "turning", keep_gap: bool = False) -> None:
        self._native = _native.LifelongSimulation(problem._native, moves, keep_gap)
        self._robots = np.array(self._native.robots())

    @property
    def cells(self) -> Integers:
        """Where each robot stands."""
        return self._robots[:, :2].copy()

    @property
    def headings(self) -> Integers:
        """Which way each robot faces."""
        return self._robots[:, 2].copy()

    @property
    def goals(self) -> Integers:
        """Each robot's present goal."""
        return self._robots[:, 3:5].copy()

    @property
    def broken(self) -> NDArray[np.bool_]:
        """For each robot, whether it is broken."""
        return self._robots[:, 5].astype(bool)

    def set_broken(self, robot: int, broken: bool = True) -> None:
        """Breaks a robot, or mends it."""
        self._native.set_broken(range(len(self._robots))[robot], broken)
        self._robots[robot, 5] = broken

    def step(self, actions: ArrayLike, *, late: ArrayLike = (), closed: ArrayLike = (), seconds: float = 0) -> int:
        """Takes a step, and returns how many goals it reached.

        Args:
            actions: One for each robot, numbered as in `ACTIONS`.
            late: For each robot, whether it fails to act. Whoever would drive into such a robot waits too.
            closed: Cells that nobody may enter.
            seconds: How long the step took to plan, for the record.

        Raises:
            IllegalPlan: If the step breaks a rule. Then nothing has changed.
        """
        reached = self._native.step(
            np.asarray(actions).tolist(), np.flatnonzero(late).tolist(), _cells(closed), seconds
        )
        self._robots = np.array(self._native.robots())
        return reached

    def summary(self) -> Summary:
        """The figures of the run so far."""
        return Summary(**json.loads(self._native.summary()))

    def to_json(self) -> str:
        """The run as a result in the League's format, for `gridwright lifelong check` and `view`, and for PlanViz."""
        return self._native.result()


def _rows(floor: Floor) -> list[str]:
    rows = floor.splitlines() if isinstance(floor, str) else floor
    return [row if isinstance(row, str) else "".join("@" if cell else "." for cell in row) for row in rows]


def _cells(cells: ArrayLike) -> list[list[int]]:
    array = np.asarray(cells)
    if array.size and (array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu"):
        raise ValueError("cells must be pairs of whole numbers, each a row and a column")
    pairs: list[list[int]] = array.reshape(-1, 2).tolist()
    return pairs


def _fleet(
    cells: ArrayLike, goals: ArrayLike, headings: ArrayLike | None = None, broken: ArrayLike | None = None
) -> tuple[list[list[int]], list[int], list[list[int]], list[bool]]:
    places = _cells(cells)
    facing = [0] * len(places) if headings is None else np.asarray(headings).tolist()
    flags = [False] * len(places) if broken is None else np.asarray(broken, dtype=bool).tolist()
    return places, facing, _cells(goals), flags
