"""Ghosts in a maze: move all agents at once to their goals in the fewest steps, or at the least sum of costs.

In one step every agent stays or moves to an open side neighbour. Two agents may not end a step on one
cell, nor trade places. Cells are `(row, column)`, counted from 0.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._common import Account, Cell, Cells, Limits, Progress, Source, concluded, fields_of, framed, opened
from ._ctrl_c import interrupting
from ._errors import IllegalPlan

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = [
    "ALGORITHMS",
    "FORMATS",
    "MOVES",
    "OBJECTIVES",
    "Puzzle",
    "Solution",
    "actions",
    "generate",
    "positions",
    "read",
    "read_all",
    "read_movingai",
    "scatter",
]

ALGORITHMS: dict[str, str] = dict(_native.ghosts_algorithms())
"""Each algorithm's name, with a line on what it is."""

OBJECTIVES: dict[str, str] = dict(_native.ghosts_objectives())
"""Each objective's name, with a line on what it is."""

FORMATS: dict[str, str] = dict(_native.ghosts_formats())
"""Each plan format's name, with a line on what it is."""

MOVES: tuple[Cell, ...] = (0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)
"""The change of row and column for each action: wait, up, down, left and right, numbered as in POGEMA."""

Plan: TypeAlias = "Solution | Iterable[Cells]"
"""A solution, or each agent's cell at each time. An agent whose path has ended waits."""

_WALLS, _OPEN = "#@OTW", ". GSE"


class Puzzle:
    """A maze, and agents with distinct starts and distinct goals on its open cells.

    Args:
        maze: Rows, each a string with `#` for wall and `.` for open (or MovingAI's letters), or numbers
            that are nonzero for wall, as in a NumPy array.
        starts: Each agent's start.
        goals: Each agent's goal.
    """

    def __init__(self, maze: Iterable[str | Iterable[object]], starts: Cells, goals: Cells) -> None:
        rows = maze.splitlines() if isinstance(maze, str) else maze
        self._native = _native.Puzzle([_walls(row) for row in rows], list(starts), list(goals))

    @classmethod
    def _of(cls, native: _native.Puzzle) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._native = native
        return puzzle

    @property
    def maze(self) -> list[str]:
        """The rows, with `#` for wall and `.` for open."""
        return self._native.maze()

    @property
    def starts(self) -> list[Cell]:
        """Each agent's start."""
        return self._native.starts()

    @property
    def goals(self) -> list[Cell]:
        """Each agent's goal."""
        return self._native.goals()

    def solve(
        self,
        algorithm: str = "auto",
        *,
        objective: str = "makespan",
        improve: Plan | Source | None = None,
        certify: bool = False,
        time_limit: float | None = None,
        node_limit: int | None = None,
        memory_limit: int | None = None,
        gap: float = 0,
        threads: int | None = None,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Solution:
        """Searches for the best plan, until it has a proof or meets a limit.

        Args:
            algorithm: One of `ALGORITHMS`.
            objective: One of `OBJECTIVES`. Under `sum-of-costs` the status, bound and history speak of that sum.
            improve: A legal plan to start from, or its file's path or text. The solution is no worse.
            certify: Under `sum-of-costs`, whether to give the solution a `certificate` of a bound.
            time_limit: In seconds: 10 by default, unless there is a node limit. `math.inf` is none.
            node_limit: A limit on work, under which the result repeats exactly.
            memory_limit: In bytes: half of the machine's by default.
            gap: The search ends once its plan is proved to be within this many per cent of the best.
            threads: All cores by default.
            seed: Seeds the search's random choices.
            progress: Called with the best value so far and the bound as they improve, and some times a second.

        Raises:
            Interrupted: On Ctrl-C. It holds the best solution so far.
        """
        limits = Limits(time_limit, node_limit, memory_limit, threads, seed, gap)
        if certify and objective != "sum-of-costs":
            raise ValueError('only a bound on the sum of costs has a certificate: pass objective="sum-of-costs"')
        if isinstance(improve, str | bytes | os.PathLike):
            improve = self.read_plan(improve)
        start = None if improve is None else _paths(improve)
        with interrupting():
            searched, certificate = self._native.solve((algorithm, objective, certify), start, limits, progress)
        text, history, exception = searched
        found = fields_of(Solution, text, history)
        if found["paths"] is not None:
            found["paths"] = [list(map(tuple, path)) for path in found["paths"]]
        return concluded(Solution(puzzle=self, certificate=certificate, **found), exception)

    def check(self, paths: Plan, objective: str = "makespan") -> int:
        """Returns a plan's makespan, or its sum of costs if that is the `objective`. Raises `IllegalPlan`."""
        return self._native.check(_paths(paths), objective)

    def check_certificate(self, certificate: Source) -> int | None:
        """The bound on the sum of costs that a certificate, or its file, proves. None if an agent is walled off.

        It is worked out anew, by code that shares nothing with the search, and is true whatever the file holds.
        """
        return self._native.check_certificate(opened(certificate))

    def replay_html(self, paths: Plan, bound: int | None = None) -> str:
        """A page that plays `paths`, up to their first fault, and needs no other file."""
        return self._native.replay(_paths(paths), bound)

    def read_plan(self, source: Source, scenario: str = "") -> list[list[Cell]] | None:
        """Reads the paths from JSON or any of `FORMATS`, or None if the file says that there are none.

        They are not checked. `scenario`, the name of a scenario's file, picks a row from a tracker's CSV of many.
        """
        return self._native.read_plan(opened(source), scenario)

    def format_plan(self, plan: Plan, format: str = "moves", name: str = "") -> str:
        """The text of a legal plan in one of `FORMATS`, with its bound if it is a `Solution`.

        `name` is that of the map's file for `lacam`, and of the scenario's for `tracker`.
        """
        account = "makespan", 0, "no bound is given", 0.0
        if isinstance(plan, Solution) and plan.puzzle == self:
            account = plan.objective, plan.bound or 0, plan.reason, plan.seconds
        return self._native.format_plan(_paths(plan), format, name, account)

    def to_course(self) -> str:
        """The puzzle as a text file of the USC and SFU course project."""
        return self._native.to_course()

    def to_yaml(self) -> str:
        """The puzzle as a YAML instance of libMultiRobotPlanning."""
        return self._native.to_yaml()

    def to_contest(self) -> str:
        """The puzzle as one case of the contest's format."""
        return self._native.to_contest()

    def to_movingai(self, map_name: str) -> tuple[str, str]:
        """The texts of a MovingAI map, and of a scenario that calls it `map_name`."""
        return self._native.to_movingai(map_name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._native == other._native

    def __hash__(self) -> int:
        return hash((*self.starts, *self.goals))

    def __reduce__(self) -> tuple[object, ...]:
        if self._native.has_names():
            return read, (self.to_yaml(),)
        return Puzzle, (self.maze, self.starts, self.goals)

    def __repr__(self) -> str:
        maze = self.maze
        return f"<ghosts.Puzzle {len(maze)}x{len(maze[0])}, {len(self.starts)} agents>"


@dataclass(frozen=True, kw_only=True)
class Solution(Account):
    """The best plan that a search found, and what it proved. Jupyter shows it as a replay.

    Besides `status`, `bound`, `reason`, `algorithm`, `seconds`, `nodes` and `stop`, it has:

    Attributes:
        puzzle: The puzzle solved.
        objective: What was sought.
        makespan: The number of steps. This and the rest are None without a plan.
        paths: Each agent's cell at each time from 0 to the makespan.
        sum_of_costs: The sum of the agents' arrival times.
        sum_of_costs_bound: No plan has a smaller sum.
        tie_bound: Under `makespan-then-costs`, no plan of at most this makespan has a smaller sum.
        tie_status: `optimal` if the sum meets that bound, or else `feasible`.
        certificate: With `certify`, prices for `Puzzle.check_certificate`. They may prove less than `bound`.
    """

    puzzle: Puzzle = field(repr=False)
    objective: str = field(default="makespan", repr=False)
    makespan: int | None
    paths: list[list[Cell]] | None = field(repr=False)
    sum_of_costs: int | None = field(repr=False)
    sum_of_costs_bound: int | None = field(repr=False)
    tie_bound: int | None = field(default=None, repr=False)
    tie_status: str | None = field(default=None, repr=False)
    certificate: str | None = field(default=None, repr=False, compare=False)

    def _repr_html_(self) -> str | None:
        makespan_bound = None if self.objective == "sum-of-costs" else self.bound
        return None if self.paths is None else framed(self.puzzle.replay_html(self.paths, makespan_bound))


def positions(plan: Plan) -> NDArray[np.int32]:
    """Each agent's row and column at each time, in the shape `(agents, makespan + 1, 2)`. It needs NumPy."""
    import numpy as np

    paths = [list(path) for path in _paths(plan)]
    length = max(map(len, paths), default=0)
    return np.array([path + path[-1:] * (length - len(path)) for path in paths], np.int32)


def actions(plan: Plan) -> NDArray[np.int8]:
    """Each agent's index in `MOVES` at each step, in the shape `(agents, makespan)`. It needs NumPy."""
    import numpy as np

    matches = (np.diff(positions(plan), axis=1)[:, :, np.newaxis] == np.array(MOVES)).all(axis=3)
    for agent, step in np.argwhere(~matches.any(axis=2)):
        raise IllegalPlan(f"agent {agent} jumps in step {step + 1}", int(step) + 1)
    return np.asarray(matches.argmax(axis=2), np.int8)


def read_all(source: Source) -> list[Puzzle]:
    """Reads every case of a file in the contest's format, the course project's or YAML, given its path or its text."""
    return [Puzzle._of(case) for case in _native.Puzzle.read_cases(opened(source))]


def read(source: Source) -> Puzzle:
    """Reads a file of one case, in any format that `read_all` reads, given its path or its text."""
    cases = read_all(source)
    if len(cases) != 1:
        raise ValueError(f"the file holds {len(cases)} cases: use read_all")
    return cases[0]


def read_movingai(map: Source, scenario: Source, agents: int | None = None) -> Puzzle:
    """Reads a MovingAI map and the first `agents` agents of a scenario, or all of them."""
    return Puzzle._of(_native.Puzzle.read_movingai(opened(map), opened(scenario), agents))


def generate(shape: str = "tree", *, size: tuple[int, int] = (16, 16), agents: int = 3, seed: int = 0) -> Puzzle:
    """A random puzzle, the same on every platform.

    Args:
        shape: `tree` (as in the contest), `corridor`, `snake`, `loops`, `halls` or `crowded`.
        size: The rows and columns, border included.
        agents: The number of agents.
        seed: Chooses the puzzle.
    """
    return Puzzle._of(_native.Puzzle.generate(shape, *size, agents, seed))


def scatter(map: Source, agents: int, *, seed: int = 0) -> Puzzle:
    """Random starts and goals on a MovingAI map."""
    return Puzzle._of(_native.Puzzle.scatter(opened(map), agents, seed))


def _paths(plan: Plan) -> list[Cells]:
    paths = plan.paths if isinstance(plan, Solution) else plan
    if paths is None:
        raise ValueError("the solution has no plan")
    return list(paths)


def _walls(row: str | Iterable[object]) -> bytes:
    marks = list(row)
    if not any(isinstance(mark, str) for mark in marks):
        return bytes(map(bool, marks))
    if strange := set(marks) - set(_WALLS + _OPEN):
        raise ValueError(f"a maze is drawn with '#' and '.', not {min(map(str, strange))!r}")
    return bytes(str(mark) in _WALLS for mark in marks)
