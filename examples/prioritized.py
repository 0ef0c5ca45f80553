"""A small solver to compare with: the agents plan in a random order, each round the paths of those before it.

Usage: python3 prioritized.py MAP SCENARIO SEED. It prints its paths as EECBS does, or nothing if an agent is trapped.
"""

import random
import sys
from pathlib import Path

Cell = tuple[int, int]


def route(start: Cell, goal: Cell, free: set[Cell], paths: list[list[Cell]]) -> list[Cell] | None:
    """The soonest way to `goal` that meets none of `paths`, by breadth-first search over time."""
    settled = max(map(len, paths), default=0)
    last_visit = max((time for path in paths for time, cell in enumerate(path) if cell == goal), default=-1)
    reached = {start: [start]}
    for time in range(settled + len(free)):
        if goal in reached and time > last_visit:
            return reached[goal]
        came_from = {path[min(time + 1, len(path) - 1)]: path[min(time, len(path) - 1)] for path in paths}
        reached = {
            step: [*way, step]
            for (row, column), way in reached.items()
            for step in ((row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
            if step in free and step not in came_from and came_from.get((row, column)) != step
        }
    return None


def main(map_file: str, scenario: str, seed: str) -> None:
    rows = Path(map_file).read_text().splitlines()[4:]
    free = {(row, column) for row, marks in enumerate(rows) for column, mark in enumerate(marks) if mark == "."}
    agents = [[int(word) for word in line.split()[4:8]] for line in Path(scenario).read_text().splitlines()[1:]]
    paths: dict[int, list[Cell]] = {}
    for agent in random.Random(int(seed)).sample(range(len(agents)), len(agents)):
        x, y, goal_x, goal_y = agents[agent]
        path = route((y, x), (goal_y, goal_x), free, list(paths.values()))
        if path is None:
            return
        paths[agent] = path
    for agent, path in sorted(paths.items()):
        print(f"Agent {agent}:", "->".join(map(str, path)))


if __name__ == "__main__":
    main(*sys.argv[1:])
