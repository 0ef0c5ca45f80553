"""Changing goals and walls under a plan that is being carried out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._common import Cell, Cells, Limits
from .ghosts import Plan, Puzzle, _paths


@dataclass(frozen=True)
class Changes:
    goals: list[tuple[int, Cell]]
    close: Cells
    open: Cells
    pin: list[int]
    stop: list[int]


@dataclass(frozen=True)
class Replan:
    """What `replan` gives. Its times count from the step at which it was asked.

    Attributes:
        puzzle: The changed puzzle, whose starts are where the agents stand at that step.
        status: `feasible` with a plan, `unsolvable` if it is proved that there is none, or else `unknown`.
        paths: Each agent's cell at each time, or None without a plan.
        rerouted: The agents whose paths differ from the rest of their old ones.
    """

    puzzle: Puzzle = field(repr=False)
    status: Literal["feasible", "unsolvable", "unknown"]
    paths: list[list[Cell]] | None = field(repr=False)
    rerouted: list[int]


def replan(
    puzzle: Puzzle,
    paths: Plan,
    step: int,
    *,
    goals: Mapping[int, Cell] | None = None,
    close: Cells = (),
    open: Cells = (),
    pin: Iterable[int] = (),
    stop: Iterable[int] = (),
    time_limit: float | None = None,
    node_limit: int | None = None,
    seed: int = 0,
) -> Replan:
    """Mends a ghosts plan after a change, and keeps every other path that it can.

    Args:
        puzzle: The puzzle before the change.
        paths: A solution, or a legal plan for it.
        step: How many steps of that have been taken.
        goals: A new goal for some agents.
        close: Cells that have become walls.
        open: Walls that have become open.
        pin: Agents that must keep their paths, even if that leaves no plan.
        stop: Agents that stay for good where they stand, even if that leaves no plan.
        time_limit: In seconds: 10 by default, unless there is a node limit.
        node_limit: A limit on work, under which the result repeats exactly.
        seed: Seeds the choice among equally good paths.

    Raises:
        ValueError: If the plan is illegal, or the changes make no puzzle or break a pinned agent's path.
    """
    changes = Changes(list((goals or {}).items()), list(close), list(open), list(pin), list(stop))
    if min([step, *changes.pin, *changes.stop, *(goals or {})]) < 0:
        raise ValueError("steps and agents are counted from 0")
    limits = Limits(time_limit, node_limit, None, None, seed, gap=0)
    changed, status, new_paths, rerouted = _native.replan(puzzle._native, _paths(paths), step, changes, limits)
    return Replan(Puzzle._of(changed), status, new_paths, rerouted)
