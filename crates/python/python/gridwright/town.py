"""Triple Town: place a known queue of tiles, with stars and bombs, for the highest score.

Three or more touching buildings of one level merge into one of the next level, on the cell just played.
Levels are 1 to 9, and 0 is an empty cell. Rows and columns count from 0, except in the text of a plan.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from . import _native
from ._common import (
    Account,
    Cell,
    Limits,
    Numbers,
    Points,
    Progress,
    Source,
    concluded,
    fields_of,
    framed,
    opened,
    points_text,
)
from ._ctrl_c import interrupting

__all__ = ["ALGORITHMS", "Effect", "Game", "Merge", "Move", "Position", "Solution", "generate", "read", "read_plan"]

ALGORITHMS: dict[str, str] = dict(_native.town_algorithms())
"""Each algorithm's name, with a line on what it is."""


class Move(NamedTuple):
    """A move, with its cell counted from 0. Its `str` is the line of a plan file, which counts from 1."""

    action: Literal["PUT", "STAR", "BOMBER"]
    row: int
    column: int

    def __str__(self) -> str:
        return f"{self.action} {self.row + 1} {self.column + 1}"


_Triple: TypeAlias = tuple[Literal["PUT", "STAR", "BOMBER"], int, int]
Plan: TypeAlias = "Solution | Source | Iterable[_Triple | str]"
"""A solution, a plan file's path or text, or moves, each a `Move` or a line such as `"PUT 1 2"`."""


@dataclass(frozen=True)
class Merge:
    """The `level` of the buildings that vanished, and their `cells` apart from the one played."""

    level: int
    cells: list[Cell]


@dataclass(frozen=True)
class Effect:
    """What a move did: the `level` built or bombed, the `points` gained, and its `merges`, lowest first."""

    level: int
    points: int
    merges: list[Merge]


class Game:
    """A starting board, the whole queue, the items and the point table.

    Args:
        board: Rows, each a string such as `"1.."` or numbers with 0 for an empty cell, as in a NumPy array.
            One string holds a row a line.
        queue: The levels to build, in order.
        stars: The number of stars.
        bombs: The number of bombs.
        points: `"contest"`, `"geometric"`, or the points of levels 1 to 9.
    """

    def __init__(
        self,
        board: Iterable[str | Numbers],
        queue: str | Numbers,
        stars: int = 0,
        bombs: int = 0,
        points: Points = "contest",
    ) -> None:
        rows = board.strip().splitlines() if isinstance(board, str) else board
        self._native = _native.Game([_levels(row) for row in rows], _levels(queue), stars, bombs, points_text(points))

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._native = native
        return game

    @property
    def board(self) -> list[list[int]]:
        """The starting board's rows of levels."""
        return self.start().board

    @property
    def queue(self) -> list[int]:
        """The whole queue."""
        return self.start().queue

    @property
    def stars(self) -> int:
        """The number of stars."""
        return self.start().stars

    @property
    def bombs(self) -> int:
        """The number of bombs."""
        return self.start().bombs

    @property
    def points(self) -> list[int]:
        """The points of levels 1 to 9."""
        return self._native.points()

    def start(self) -> Position:
        """The position before any move."""
        return Position(self)

    def solve(
        self,
        algorithm: str = "auto",
        *,
        evaluation: str | None = None,
        improve: Plan = (),
        time_limit: float | None = None,
        node_limit: int | None = None,
        memory_limit: int | None = None,
        gap: float = 0,
        threads: int | None = None,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Solution:
        """Searches for the plan with the highest score, until it has a proof or meets a limit.

        Args:
            algorithm: One of `ALGORITHMS`.
            evaluation: How `greedy` and `beam` judge a position: `learned`, `basic` or `advanced`.
            improve: A plan to start from. The solution is no worse than any legal prefix of it.
            time_limit: In seconds: 10 by default, unless there is a node limit. `math.inf` is none.
            node_limit: A limit on work, under which the result repeats exactly.
            memory_limit: In bytes: half of the machine's by default.
            gap: The search ends once its plan is proved to be within this many per cent of the best.
            threads: All cores by default.
            seed: Seeds the search's random choices.
            progress: Called with the best score so far and the bound as they improve, and some times a second.

        Raises:
            Interrupted: On Ctrl-C. It holds the best solution so far.
        """
        limits = Limits(time_limit, node_limit, memory_limit, threads, seed, gap)
        with interrupting():
            text, history, exception = self._native.solve(algorithm, evaluation, _moves(improve), limits, progress)
        found = fields_of(Solution, text, history)
        found["plan"] = read_plan("\n".join(found["plan"]).encode())
        return concluded(Solution(game=self, **found), exception)

    def check(self, plan: Plan) -> int:
        """Returns the plan's score. Raises `IllegalPlan`, or `InputError` for text that is no plan."""
        return self._native.check(_moves(plan))

    def replay_html(self, plan: Plan, bound: int | None = None) -> str:
        """A page that plays `plan`, up to its first fault, and needs no other file."""
        return self._native.replay(_moves(plan), bound)

    def to_contest(self) -> str:
        """The game in the contest's format, which has no place for the point table."""
        return self._native.to_contest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self.to_contest())

    def __reduce__(self) -> tuple[object, ...]:
        start = self.start()._native
        return Game, (start.board(), start.queue(), start.stars(), start.bombs(), self.points)

    def __repr__(self) -> str:
        start = self.start()._native
        board, items = start.board(), f"{start.stars()} stars, {start.bombs()} bombs"
        return f"<town.Game {len(board)}x{len(board[0])}, {len(start.queue())} tiles, {items}>"


class Position:
    """A game under way, after `plan`. `copy.copy` gives one that goes its own way.

    Attributes:
        game: The game being played.
    """

    def __init__(self, game: Game, plan: Plan = ()) -> None:
        self.game = game
        self._native = _native.Position(game._native)
        self._played: list[_Triple] = []
        for move in _moves(plan):
            self._native.play(move)
            self._played.append(move)

    @property
    def board(self) -> list[list[int]]:
        """The rows of levels."""
        return [list(row) for row in self._native.board()]

    @property
    def queue(self) -> list[int]:
        """The levels still to come."""
        return list(self._native.queue())

    @property
    def stars(self) -> int:
        """The stars left."""
        return self._native.stars()

    @property
    def bombs(self) -> int:
        """The bombs left."""
        return self._native.bombs()

    @property
    def score(self) -> int:
        """The score so far."""
        return self._native.score()

    @property
    def plan(self) -> list[Move]:
        """The moves played so far."""
        return [Move(*move) for move in self._played]

    def legal_moves(self) -> list[Move]:
        """Every move that may be played now."""
        return [Move(*move) for move in self._native.legal_moves()]

    def play(self, move: _Triple | str) -> Effect:
        """Plays a `Move`, or a line such as `"PUT 1 2"`. An illegal one raises `IllegalPlan` and changes nothing."""
        played = _move(move)
        level, points, merges = self._native.play(played)
        self._played.append(played)
        return Effect(level, points, [Merge(*merge) for merge in merges])

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.game, self._played)

    def __repr__(self) -> str:
        rows = ["".join(".123456789"[level] for level in row) for row in self.board]
        return "\n".join([*rows, f"score {self.score}, stars {self.stars}, bombs {self.bombs}, next {self.queue[:5]}"])


@dataclass(frozen=True, kw_only=True)
class Solution(Account):
    """The best plan that a search found, and what it proved. Jupyter shows it as a replay.

    Besides `status`, `reason`, `algorithm`, `seconds`, `nodes` and `stop`, it has:

    Attributes:
        game: The game solved.
        score: The plan's score.
        bound: No plan scores more.
        plan: The moves.
    """

    game: Game = field(repr=False)
    score: int
    bound: int
    plan: list[Move] = field(repr=False)

    def to_contest(self) -> str:
        """The text of the plan file."""
        return "".join(f"{move}\n" for move in self.plan) + "END\n"

    def _repr_html_(self) -> str:
        return framed(self.game.replay_html(self.plan, self.bound))


def read(source: Source, points: Points = "contest") -> Game:
    """Reads a game in the contest's format, given its path or its text."""
    return Game._of(_native.Game.read(opened(source), points_text(points)))


def read_plan(source: Source) -> list[Move]:
    """Reads a plan in the contest's format, given its path or its text."""
    return [Move(*move) for move in _native.read_plan(opened(source))]


def generate(
    preset: str = "classic",
    *,
    size: tuple[int, int] | None = None,
    queue: int | None = None,
    weights: Numbers | None = None,
    stars: int | None = None,
    bombs: int | None = None,
    filled: float | None = None,
    walls: float | None = None,
    points: Points = "contest",
    seed: int = 0,
) -> Game:
    """A random game, the same on every platform. What is not given is as in the preset.

    Args:
        preset: As in `gridwright town generate`. `classic` is 6x6, with 1,000 mostly low tiles.
        size: The rows and columns.
        queue: The queue's length.
        weights: How often each level comes up in the queue, from level 1.
        stars: The number of stars.
        bombs: The number of bombs.
        filled: The share of the board that starts with a low building.
        walls: The share of the board that starts with level 9, which never merges.
        points: `"contest"`, `"geometric"`, or the points of levels 1 to 9.
        seed: Chooses the game.
    """
    items = {"queue": queue, "weights": None if weights is None else list(weights), "stars": stars, "bombs": bombs}
    changes = {"size": size, "filled": filled, "walls": walls, **items}
    return Game._of(_native.Game.generate(preset, changes, seed, points_text(points)))


def _levels(levels: str | Numbers) -> bytes:
    if isinstance(levels, str):
        digits = "".join(levels.replace(",", " ").split()).replace(".", "0")
        levels = [int(digit) for digit in digits]
    numbers = [operator.index(level) for level in levels]
    if strange := [number for number in numbers if not 0 <= number <= 9]:
        raise ValueError(f"a level is from 1 to 9, not {strange[0]}")
    return bytes(numbers)


def _move(move: _Triple | str) -> _Triple:
    if not isinstance(move, str):
        action, row, column = move
        return action, row, column
    (played,) = _native.read_plan(f"{move}\nEND".encode())
    return played


def _moves(plan: Plan) -> list[_Triple]:
    if isinstance(plan, str | bytes | os.PathLike):
        return _native.read_plan(opened(plan))
    moves = list(plan.plan if isinstance(plan, Solution) else plan)
    return [_move(move) for move in (moves[:-1] if moves[-1:] == ["END"] else moves)]
