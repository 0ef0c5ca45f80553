"""What both puzzles share: sources, limits, and the account of a search."""

import dataclasses
import html
import json
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias, TypeVar

from ._errors import Interrupted

Source: TypeAlias = str | bytes | os.PathLike[str]
"""A path, or a file's contents. A `str` is contents if it holds a line break."""

Cell: TypeAlias = tuple[int, int]
"""A row and a column, counted from 0."""

Numbers: TypeAlias = Iterable[SupportsIndex]
Cells: TypeAlias = Iterable[Numbers]
Points: TypeAlias = str | Numbers
"""`"contest"`, `"geometric"`, or the points of levels 1 to 9."""

Progress: TypeAlias = Callable[[int | None, int], object]
"""Called with the best value so far and the bound: for each improvement that it can keep up with, for the last, and
some times a second between them. An exception from it ends the search."""


@dataclass(frozen=True)
class Limits:
    time_limit: float | None
    node_limit: int | None
    memory_limit: int | None
    threads: int | None
    seed: int
    gap: float

    def __post_init__(self) -> None:
        if not 0 <= self.gap < math.inf:
            raise ValueError(f"gap must be a percentage from 0, not {self.gap!r}")
        for name in "node_limit", "memory_limit", "threads", "seed":
            value = getattr(self, name)
            if value is not None:
                if not 0 <= value < 2**64 or value != int(value):
                    raise ValueError(f"{name} must be a whole number from 0, not {value!r}")
                # People write 1e8.
                object.__setattr__(self, name, int(value))
        # As on the command line: so little is nearly always a number of megabytes.
        if self.memory_limit is not None and self.memory_limit < 10**6:
            raise ValueError(f"memory_limit is in bytes, and must be at least a million, not {self.memory_limit}")


@dataclass(frozen=True)
class Proof:
    """The `kind` of argument behind a bound, such as `cut` or `walled-off`, with its `agents` and `cells`."""

    kind: str
    agents: list[int]
    cells: list[Cell]


class Milestone(NamedTuple):
    """The `best` value and the `bound` after so many `seconds` of a search."""

    seconds: float
    best: int | None
    bound: int


@dataclass(frozen=True, kw_only=True)
class Account:
    """What a search proved, and what that took.

    Attributes:
        status: `optimal` and `unsolvable` are proved; `feasible` is a plan short of its bound; `unknown` is
            a limit before any plan.
        bound: No plan is better than this. None if there is no plan at all.
        reason: Why the bound holds, or why there is no plan.
        proof: The same for a program. None only in a solution that release 0.1 pickled.
        history: The improvements of the best value and the bound, ready for `pandas.DataFrame`.
        algorithm: The method that found the plan.
        seconds: The search's time.
        nodes: The search's work.
        seed: The seed of the search. A run repeats only with the same seed and `threads`.
        stop: The limit that came before a proof: `time`, `nodes`, `memory`, `gap` or `cancelled`.
    """

    status: Literal["optimal", "feasible", "unsolvable", "unknown"]
    bound: int | None
    reason: str = field(repr=False)
    algorithm: str = field(repr=False)
    seconds: float = field(repr=False, compare=False)
    nodes: int = field(repr=False)
    stop: str | None = field(default=None, repr=False)
    # A pickle that lacks a field finds its default on the class.
    proof: Proof | None = field(default=None, repr=False, compare=False)
    seed: int | None = field(default=None, repr=False, compare=False)
    threads: int | None = field(default=None, repr=False, compare=False)
    history: tuple[Milestone, ...] = field(default=(), repr=False, compare=False)


Solved = TypeVar("Solved", bound=Account)


def fields_of(kind: type[Account], text: str, history: list[tuple[float, int | None, int]]) -> dict[str, Any]:
    """The fields of a `kind` of solution, from the command's JSON."""
    found = json.loads(text)
    proof = found["proof"]
    found["proof"] = Proof(proof["kind"], proof["agents"], [(row, column) for row, column in proof["cells"]])
    found["history"] = tuple(Milestone(*milestone) for milestone in history)
    return {field.name: found[field.name] for field in dataclasses.fields(kind) if field.name in found}


def concluded(solution: Solved, exception: BaseException | None) -> Solved:
    """Returns `solution`, or raises the exception that cut its search short."""
    if isinstance(exception, KeyboardInterrupt):
        raise Interrupted(solution) from None
    if exception is not None:
        raise exception
    return solution


def opened(source: Source) -> bytes | Path:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str) and (not source or "\n" in source or "\r" in source):
        return source.encode()
    return Path(source)


def points_text(points: Points) -> str:
    return points if isinstance(points, str) else ",".join(map(str, points))


def framed(page: str) -> str:
    """A whole page, shut in a frame so that it and the notebook leave each other alone."""
    style = "width:100%;height:560px;border:0"
    return f'<iframe srcdoc="{html.escape(page)}" sandbox="allow-scripts" style="{style}" title="Replay"></iframe>'
